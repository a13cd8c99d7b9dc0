//! The tokens that fit at each place of a word, and the best way through them.

use crate::{
    Result,
    model::{lexicon::Lexicon, sink::Sink, unknown::Unknown},
    reserve::{Reserve, TryGrow},
    spec::{self, Vocab},
    table::{id_set::IdSet, trie::Trie},
    text::utf8::char_len,
};
use alloc::vec::Vec;

/// How far below the lowest score an unknown character is, in both references.
const UNKNOWN_PENALTY: f64 = 10.0;

/// SentencePiece starts its sum again from zero past this, to keep some precision.
const LARGEST_SUM: f64 = 100_000.0;

/// A long word's lattice is emptied about this often, which keeps it in the processor's cache.
const STRETCH: usize = 2048;

/// The id of an edge over a character that no token spells.
pub const UNKNOWN: u32 = u32::MAX;

pub struct Unigram {
    /// The bytes of the longest token.
    longest: usize,
    trie: Trie,
    scores: Vec<f64>,
    unknown_score: f64,
    unknown: Unknown,
    /// Rounding decides near ties, so SentencePiece's `f32` sums must be followed exactly.
    sums_in_f32: bool,
}

#[derive(Default)]
pub struct Scratch {
    lattice: Vec<Best>,
    /// The chosen tokens, and their ends.
    path: Vec<(u32, u32)>,
}

/// The best way found so far to spell the text up to some byte.
#[derive(Clone, Copy)]
struct Best {
    score: f64,
    /// Its last token.
    id: u32,
    /// The length of that token; 0 while there is no way.
    len: u32,
}

const UNREACHED: Best = Best { score: f64::NEG_INFINITY, id: UNKNOWN, len: 0 };

impl Unigram {
    pub fn new(model: &spec::Unigram, lexicon: &Lexicon, vocab: &Vocab) -> Self {
        let mut unknown = Unknown::with_fallback(model.unknown, model.byte_fallback, vocab);
        unknown.bytes_span_stretch = true;
        let lowest = model.scores.iter().copied().fold(f64::INFINITY, f64::min);
        Self::with_scores(lexicon, model.scores.clone(), lowest, unknown, false)
    }

    pub fn with_scores(
        lexicon: &Lexicon,
        scores: Vec<f64>,
        lowest: f64,
        unknown: Unknown,
        sums_in_f32: bool,
    ) -> Self {
        let unknown_score = lowest - UNKNOWN_PENALTY;
        Self {
            trie: Trie::new(lexicon.iter()),
            longest: lexicon.longest,
            scores,
            unknown_score: if sums_in_f32 { unknown_score as f32 as f64 } else { unknown_score },
            unknown,
            sums_in_f32,
        }
    }

    /// Reports the length, id and score of each token that `text` starts with. A first character
    /// that is no token by itself is reported as unknown, so that there is always a way on.
    #[inline(always)]
    pub(super) fn edges(
        &self,
        text: &[u8],
        banned: &IdSet,
        mut found: impl FnMut(usize, u32, f64),
    ) {
        let first_len = char_len(text[0]);
        let (mut node, mut is_known) = (self.trie.root(), false);
        for (&byte, len) in text.iter().zip(1..) {
            let Some(child) = self.trie.child(node, byte) else { break };
            node = child;
            if let Some(id) = node.value().filter(|&id| !banned.contains(id)) {
                is_known |= len == first_len;
                found(len, id, self.scores[id as usize]);
            }
        }
        if !is_known {
            found(first_len, UNKNOWN, self.unknown_score);
        }
    }

    /// The Viterbi algorithm. Of equal scores, the way with the longer last token wins.
    pub fn encode(&self, sink: &mut Sink, scratch: &mut Scratch) -> Result<()> {
        self.encode_from(0.0, sink, scratch).map(drop)
    }

    /// Encodes a part of a word, given the score of the parts before it. Gives the score after it.
    pub fn encode_from(
        &self,
        mut score: f64,
        sink: &mut Sink,
        Scratch { lattice, path }: &mut Scratch,
    ) -> Result<f64> {
        path.clear();
        let mut from = 0;
        while from < sink.word.len() {
            let len = if self.sums_in_f32 {
                self.fill::<true>(&sink.word[from..], sink.banned, score, lattice)?
            } else {
                self.fill::<false>(&sink.word[from..], sink.banned, score, lattice)?
            };
            path.make_room(len)?;
            let (mark, mut end) = (path.len(), len);
            while end > 0 {
                path.push((lattice[end].id, (from + end) as u32));
                end -= lattice[end].len as usize;
            }
            path[mark..].reverse();
            (from, score) = (from + len, lattice[len].score);
        }
        self.emit(path, sink).map(|()| score)
    }

    /// Fills the lattice up to the end of `text`, or to some far byte that no token crosses.
    fn fill<const F32: bool>(
        &self,
        text: &[u8],
        banned: &IdSet,
        score: f64,
        lattice: &mut Vec<Best>,
    ) -> Result<usize> {
        let round = |sum: f64| if F32 { sum as f32 as f64 } else { sum };
        let longest = self.longest.max(4);
        lattice.clear();
        lattice.push(Best { score, ..UNREACHED });
        let (mut at, mut frontier) = (0, 0);
        while at < text.len() && (at < STRETCH || at < frontier) {
            if lattice.len() <= text.len().min(at + longest) {
                lattice.try_resize(text.len().min(at + longest + STRETCH) + 1, UNREACHED)?;
            }
            let ahead = &mut lattice[at..];
            if F32 && ahead[0].score.abs() > LARGEST_SUM {
                let offset = ahead[0].score;
                ahead[..=frontier - at]
                    .iter_mut()
                    .for_each(|best| best.score = round(best.score - offset));
            }
            let so_far = ahead[0].score;
            self.edges(&text[at..], banned, |len, id, score| {
                let (best, score) = (&mut ahead[len], round(so_far + score));
                if score > best.score || best.len == 0 {
                    *best = Best { score, id, len: len as u32 };
                }
                frontier = frontier.max(at + len);
            });
            at += char_len(text[at]);
        }
        Ok(at)
    }

    pub(super) fn emit(&self, path: &[(u32, u32)], sink: &mut Sink) -> Result<()> {
        sink.make_room(path.len())?;
        let is_unknown = |id| id == UNKNOWN || Some(id) == self.unknown.id;
        // The unknown token's own spelling fuses with unknown neighbours, but alone is that token.
        let tokens = path.iter().enumerate().map(|(i, &(id, end))| {
            let is_alone = || {
                ![i.wrapping_sub(1), i + 1]
                    .iter()
                    .any(|&i| path.get(i).is_some_and(|next| is_unknown(next.0)))
            };
            ((!is_unknown(id) || id != UNKNOWN && is_alone()).then_some(id), end as usize)
        });
        self.unknown.push_fused(tokens, sink)
    }

    /// A token's log probability.
    pub fn score(&self, id: u32) -> f64 {
        self.scores[id as usize]
    }

    pub fn unknown(&self) -> &Unknown {
        &self.unknown
    }
}
