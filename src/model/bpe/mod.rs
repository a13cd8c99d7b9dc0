//! Byte-pair encoding: start from bytes or characters, and join neighbours in a learned order.

mod alphabet;
mod merge;
mod pairs;
mod shortcuts;

use super::{Lexicon, Seams, Sink, Spelling, lexicon::Dictionary, unknown::Unknown};
use crate::{
    Result,
    error::bail,
    spec::{self, Merge, Vocab},
    utf8::char_len,
};
use alloc::{vec, vec::Vec};
use alphabet::Alphabet;
use merge::{Candidate, HeapMerger, SHORT, Symbol, merge_short};
use pairs::{Merged, Pairs, UNMERGED};

/// The most bytes in a word that no seam lets us cut. Real ones have a few hundred.
const MAX_WORD_BYTES: usize = 128 << 20;

pub struct Bpe {
    tokens: Dictionary,
    alphabet: Alphabet,
    pairs: Pairs,
    /// The merge of each two single bytes, as half of all look-ups are for those.
    byte_pairs: Vec<Merged>,
    /// By id, whether a word with a token's text is that token. With `ignore_merges` all are.
    self_encoding: Option<Vec<bool>>,
    /// Ids from here on are characters that merge but are not tokens themselves.
    real_ids: u32,
    seams: Option<Seams>,
    heap: HeapMerger,
    symbols: Vec<Symbol>,
}

/// One merge on the way to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MergeStep {
    /// The two tokens, and what they became.
    pub merge: Merge,
    /// Its place in the order of all merges.
    pub rank: u32,
    /// The place of the left token among the parts that were there at the time.
    pub index: u32,
}

impl Bpe {
    pub fn new(model: &spec::Bpe, lexicon: Lexicon, vocab: &Vocab) -> Self {
        let unknown = Unknown::with_fallback(model.unknown, model.byte_fallback, vocab);
        Self::ranked(model, |index, _| index, Dictionary::new(lexicon), unknown, vocab.len())
    }

    /// `rank` takes a merge's index and result. It never falls from one merge to the next.
    pub fn ranked(
        model: &spec::Bpe,
        rank: impl Fn(u32, u32) -> u32,
        tokens: Dictionary,
        unknown: Unknown,
        real_ids: u32,
    ) -> Self {
        let alphabet = Alphabet::new(model, &tokens, unknown);
        let mut pairs = Pairs::with_capacity(model.merges.len());
        for (&merge, index) in model.merges.iter().zip(0..) {
            pairs.insert(merge, rank(index, merge.result));
        }
        let byte_pairs = (0..=u16::MAX).map(|pair| {
            match pair.to_be_bytes().map(|byte| alphabet.bytes[byte as usize]) {
                [Some(left), Some(right)] => pairs.get(left, right),
                _ => UNMERGED,
            }
        });
        let self_encoding = (!model.ignore_merges).then(|| {
            if alphabet.has_affixes() {
                return vec![false; tokens.lexicon.len() as usize];
            }
            let is_bytes = tokens.lexicon.spelling == Spelling::Bytes;
            let symbols = tokens.lexicon.iter().filter(|&(text, id)| {
                text.len() == (if is_bytes { 1 } else { char_len(text[0]) })
                    && tokens.get(text) == Some(id)
            });
            shortcuts::self_encoding(
                tokens.lexicon.len(),
                symbols.map(|(_, id)| id),
                &model.merges,
                &pairs,
            )
        });
        Self {
            byte_pairs: byte_pairs.collect(),
            tokens,
            alphabet,
            pairs,
            self_encoding,
            real_ids,
            seams: None,
            heap: HeapMerger::default(),
            symbols: Vec::new(),
        }
    }

    /// Whether some words are a token that their merges would not lead to.
    pub fn ignores_merges(&self) -> bool {
        self.self_encoding.is_none()
    }

    /// The token that is known to be all of `word`.
    #[inline]
    pub fn whole_token(&self, word: &[u8]) -> Option<u32> {
        let id = self.tokens.get(word).filter(|&id| id < self.real_ids)?;
        self.self_encoding.as_ref().is_none_or(|proved| proved[id as usize]).then_some(id)
    }

    pub fn encode(&mut self, sink: &mut Sink) -> Result<()> {
        match self.whole_token(sink.word) {
            Some(id) => sink.push_whole(id),
            None => self.merge(sink)?,
        }
        Ok(())
    }

    /// Encodes by merges alone.
    pub fn merge(&mut self, sink: &mut Sink) -> Result<()> {
        let word = sink.word;
        self.spell(word)?;
        let Self { symbols, pairs, byte_pairs, .. } = self;
        match symbols.len() {
            ..2 => {}
            count @ ..=SHORT
                if count == word.len() && self.tokens.lexicon.spelling == Spelling::Bytes =>
            {
                merge_short(symbols, pairs, |at, _| {
                    byte_pairs[(word[at] as usize) << 8 | word[at + 1] as usize]
                })
            }
            ..=SHORT => merge_short(symbols, pairs, |at, symbols| {
                pairs.get(symbols[at].id, symbols[at + 1].id)
            }),
            _ => self.heap.merge_in_windows(&core::mem::take(symbols), pairs, symbols),
        }
        self.emit(sink)
    }

    /// Encodes with each merge passed over by chance.
    pub fn sample(
        &mut self,
        sink: &mut Sink,
        dropout: f32,
        random: &mut fastrand::Rng,
    ) -> Result<()> {
        self.merge_watched(sink.word, &mut |_| random.f32() >= dropout)?;
        self.emit(sink)
    }

    /// Each token that merges make of `word`, with the merges that built it, in order.
    pub fn trace(&mut self, word: &[u8]) -> Result<Vec<(u32, Vec<MergeStep>)>> {
        let mut made = Vec::new();
        self.merge_watched(word, &mut |candidate| {
            made.push(candidate);
            true
        })?;
        let mut tokens: Vec<_> =
            self.symbols.iter().map(|symbol| (symbol.id, Vec::new())).collect();
        // Backwards, as a part's place is the number of seams before it that are still to close.
        let mut open_seams = vec![Vec::new(); tokens.len()];
        for Candidate { left, right, merged, seam } in made.into_iter().rev() {
            let token = self.symbols.partition_point(|symbol| symbol.end < seam);
            let index = open_seams[token].partition_point(|&open| open < seam);
            open_seams[token].insert(index, seam);
            let merge = Merge { left, right, result: merged.id };
            tokens[token].1.insert(0, MergeStep { merge, rank: merged.rank, index: index as u32 });
        }
        Ok(tokens)
    }

    fn merge_watched(
        &mut self,
        word: &[u8],
        accept: &mut dyn FnMut(Candidate) -> bool,
    ) -> Result<()> {
        self.spell(word)?;
        self.heap.merge(
            &core::mem::take(&mut self.symbols),
            &self.pairs,
            accept,
            &mut self.symbols,
        );
        Ok(())
    }

    #[inline]
    fn spell(&mut self, word: &[u8]) -> Result<()> {
        if word.len() > MAX_WORD_BYTES {
            bail!(
                LimitExceeded,
                "the text has a word of {} bytes; the limit is {MAX_WORD_BYTES}",
                word.len()
            );
        }
        self.alphabet.spell(word, &self.tokens, &mut self.symbols);
        Ok(())
    }

    #[inline]
    fn emit(&self, sink: &mut Sink) -> Result<()> {
        let tokens = self
            .symbols
            .iter()
            .map(|&Symbol { id, end }| ((id < self.real_ids).then_some(id), end as usize));
        self.alphabet.unknown.push_fused(tokens, sink)
    }

    /// Where words can be cut. Built on first use, as short English never asks.
    pub fn seams(&mut self) -> &Seams {
        let Self { alphabet, tokens, pairs, .. } = self;
        self.seams.get_or_insert_with(|| {
            let (lexicon, unknown) = (&tokens.lexicon, &alphabet.unknown);
            let has_every_byte = unknown.has_every_byte();
            let mut seams =
                Seams::new(|left, right| alphabet.keeps_together(left, right, has_every_byte));
            // A token that stands in for other text says nothing about the characters at its ends.
            let mut is_sound = !alphabet.has_affixes();
            for Merge { left, right, .. } in pairs.iter() {
                let (left_text, right_text) = (lexicon.get(left), lexicon.get(right));
                is_sound &=
                    !unknown.stands_in(left, left_text) && !unknown.stands_in(right, right_text);
                seams.add(left_text, right_text);
            }
            if is_sound { seams } else { Seams::new(|_, _| true) }
        })
    }

    pub fn is_firm_between(&mut self, left: u32, right: u32) -> bool {
        self.seams();
        let seams = self.seams.as_ref();
        seams.is_some_and(|seams| {
            seams.part(left, right, &self.tokens.lexicon, &self.alphabet.unknown)
        })
    }

    /// Gives back the room that a huge word took.
    pub fn shrink(&mut self) {
        (self.heap, self.symbols) = Default::default();
    }
}
