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
use core::ops::Range;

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
    pub(super) sums_in_f32: bool,
    /// No score is further from zero.
    largest_score: f64,
    /// It is given whole sentences, and no token has a space past its start.
    pub(super) parts_at_spaces: bool,
}

#[derive(Default)]
pub struct Lattice {
    /// By byte, for the latest stretch of text.
    best: Vec<Best>,
    /// The chosen tokens, and their ends.
    pub path: Vec<(u32, u32)>,
}

/// The way that is kept of those that spell the text up to some byte.
#[derive(Clone, Copy)]
pub struct Best {
    pub score: f64,
    /// Its last token.
    id: u32,
    /// The length of that token; 0 while there is no way.
    pub len: u32,
}

const UNREACHED: Best = Best { score: f64::NEG_INFINITY, id: UNKNOWN, len: 0 };

/// How scores add up, and which of two ways to a byte is kept.
pub trait Rule {
    /// Whether the sum is started again when it grows large.
    const IN_F32: bool = false;

    /// The score of a way that goes on with one more token.
    fn extend(&self, so_far: f64, score: f64) -> f64;

    fn offer(&mut self, kept: &mut Best, new: Best);
}

/// Keeps the highest score. Of equal scores, the way with the longer last token comes first and wins.
pub struct Viterbi;

impl Rule for Viterbi {
    #[inline(always)]
    fn extend(&self, so_far: f64, score: f64) -> f64 {
        so_far + score
    }

    #[inline(always)]
    fn offer(&mut self, kept: &mut Best, new: Best) {
        if new.score > kept.score || kept.len == 0 {
            *kept = new;
        }
    }
}

/// The same, with SentencePiece's sums.
pub struct ViterbiInF32 {
    /// The narrowest gap that there has been between two ways to one byte.
    pub least_lead: f64,
}

impl Default for ViterbiInF32 {
    fn default() -> Self {
        Self { least_lead: f64::INFINITY }
    }
}

impl Rule for ViterbiInF32 {
    const IN_F32: bool = true;

    #[inline(always)]
    fn extend(&self, so_far: f64, score: f64) -> f64 {
        (so_far + score) as f32 as f64
    }

    #[inline(always)]
    fn offer(&mut self, kept: &mut Best, new: Best) {
        let lead = (new.score - kept.score).abs();
        if lead < self.least_lead {
            self.least_lead = lead;
        }
        Viterbi.offer(kept, new);
    }
}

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
            largest_score: scores
                .iter()
                .fold(unknown_score.abs(), |largest, score| largest.max(score.abs())),
            parts_at_spaces: sums_in_f32
                && lexicon.iter().all(|(token, _)| token[1..].iter().all(|&byte| byte != b' ')),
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

    /// Whether the sum, from `score` on through `len` more bytes, stays small enough to be neither
    /// started again nor rounded coarsely.
    pub(super) fn stays_precise(&self, score: f64, len: usize) -> bool {
        score.abs() + len as f64 * self.largest_score < LARGEST_SUM
    }

    /// Adds to the path the way through `text[range]` that `rule` keeps. Takes the score before it,
    /// and gives the one after.
    #[inline(never)]
    pub(super) fn walk(
        &self,
        text: &[u8],
        Range { start: mut from, end }: Range<usize>,
        banned: &IdSet,
        mut score: f64,
        rule: &mut impl Rule,
        Lattice { best, path }: &mut Lattice,
    ) -> Result<f64> {
        while from < end {
            let len = self.fill(&text[from..end], banned, score, rule, best)?;
            path.make_room(len)?;
            let (mark, mut at) = (path.len(), len);
            while at > 0 {
                path.push((best[at].id, (from + at) as u32));
                at -= best[at].len as usize;
            }
            path[mark..].reverse();
            (from, score) = (from + len, best[len].score);
        }
        Ok(score)
    }

    /// Fills the lattice up to the end of `text`, or to some far byte that no token crosses.
    #[inline(never)]
    fn fill<R: Rule>(
        &self,
        text: &[u8],
        banned: &IdSet,
        score: f64,
        rule: &mut R,
        lattice: &mut Vec<Best>,
    ) -> Result<usize> {
        let longest = self.longest.max(4);
        lattice.clear();
        lattice.push(Best { score, ..UNREACHED });
        let (mut at, mut frontier) = (0, 0);
        while at < text.len() && (at < STRETCH || at < frontier) {
            if lattice.len() <= text.len().min(at + longest) {
                lattice.try_resize(text.len().min(at + longest + STRETCH) + 1, UNREACHED)?;
            }
            let ahead = &mut lattice[at..];
            if R::IN_F32 && ahead[0].score.abs() > LARGEST_SUM {
                let offset = ahead[0].score;
                for best in &mut ahead[..=frontier.saturating_sub(at)] {
                    best.score = (best.score - offset) as f32 as f64;
                }
            }
            let so_far = ahead[0].score;
            self.edges(&text[at..], banned, |len, id, score| {
                let score = rule.extend(so_far, score);
                rule.offer(&mut ahead[len], Best { score, id, len: len as u32 });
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

    /// A token's log probability, or that of an [`UNKNOWN`] character.
    pub fn score(&self, id: u32) -> f64 {
        self.scores.get(id as usize).copied().unwrap_or(self.unknown_score)
    }

    pub fn unknown(&self) -> &Unknown {
        &self.unknown
    }
}
