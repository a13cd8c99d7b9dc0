//! Byte-pair encoding: start from bytes or characters, and join the neighbours with the lowest
//! rank, the leftmost first, until no pair merges.

mod alphabet;
mod dropout;
mod long;
mod pairs;
mod short;
mod symbol;
mod trace;

use super::{
    dictionary::{Dictionary, Query},
    lexicon::{Lexicon, Spelling},
    seams::Seams,
    sink::{BatchSink, Sink, Word},
    unknown::Unknown,
};
use crate::{
    Result, Spec,
    error::bail,
    reserve::with_room,
    spec::{self, Merge},
    table::gradual::Unfinished,
};
use alloc::vec::Vec;
use core::ops::Range;
use long::{Candidate, HeapMerger, Verdict};
use once_cell::race::OnceBox;
use pairs::{Merged, Pairs};
use short::{SHORT, ShortMerger};
use symbol::Symbol;

pub use alphabet::Alphabet;
pub use dropout::Dropout;
pub use trace::MergeStep;

/// The most bytes in a word that no seam lets us cut. Real ones have a few hundred.
const MAX_WORD_BYTES: usize = 128 << 20;

pub struct Bpe {
    alphabet: Alphabet,
    pairs: Pairs,
    /// With `ignore_merges`, a word that is a token stays that token, even where its merges would
    /// not lead there.
    whole_words: Option<Dictionary>,
    /// Ids from here on are characters that merge but are not tokens themselves.
    real_ids: u32,
    /// The merge of each two single bytes, as a third of all look-ups are for those.
    byte_pairs: OnceBox<Vec<Merged>>,
}

#[derive(Default)]
pub struct Scratch {
    queries: Vec<Query>,
    short: ShortMerger,
    /// The merger of long words, and their tokens.
    long: (HeapMerger, Vec<Symbol>),
    /// A word before its merges.
    symbols: Vec<Symbol>,
}

pub type WarmUp = Unfinished<Vec<Merged>>;

impl Bpe {
    pub fn new(model: &spec::Bpe, spec: &Spec, spelling: Spelling) -> Result<Self> {
        let pairs = Pairs::new(&model.merges, &|index, _| index)?;
        let words = || Dictionary::new(Lexicon::whole(spec, spelling));
        let bpe = Self::of(Alphabet::new(model, &spec.vocab, spelling), pairs, spec.vocab.len());
        Ok(Self { whole_words: model.ignore_merges.then(words), ..bpe })
    }

    /// `ranks` has each token's, by id, and never falls from one of `merges` to the next.
    pub fn ranked(alphabet: Alphabet, merges: &[Merge], ranks: &[u32]) -> Result<Self> {
        let pairs = Pairs::new(merges, &|_, result| ranks[result as usize])?;
        Ok(Self::of(alphabet, pairs, ranks.len() as u32))
    }

    fn of(alphabet: Alphabet, pairs: Pairs, real_ids: u32) -> Self {
        Self { alphabet, pairs, whole_words: None, real_ids, byte_pairs: OnceBox::new() }
    }

    pub fn ignores_merges(&self) -> bool {
        self.whole_words.is_some()
    }

    /// Takes a step towards the table that only pays on much text, or says that it is done.
    #[inline(never)]
    pub fn warm_up_step(&self, progress: &mut WarmUp) -> Result<bool> {
        let symbol = |byte: u32| self.alphabet.bytes[byte as usize % 256];
        let of_bytes = |pair: u32| self.pairs.get(symbol(pair >> 8), symbol(pair));
        let add = |table: &mut Vec<_>, range: Range<u32>| {
            table.extend(range.map(of_bytes));
            Ok(())
        };
        Ok(progress.advance(&self.byte_pairs, 1 << 16, || with_room(1 << 16), add)?.is_some())
    }

    /// Encodes each of `words`: together, as that is far quicker, and in order only with `dropout`.
    pub fn encode_all(
        &self,
        words: &[Word],
        sinks: &mut BatchSink,
        dropout: &mut Option<Dropout>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        if !sinks.banned.is_empty() {
            let mut alone = |sink: &mut Sink| self.encode_alone(sink, dropout, scratch);
            return words.iter().try_for_each(|word| sinks.with(word, &mut alone));
        }
        let Scratch { queries, short, long, symbols } = scratch;
        // Words may be left from a call that failed.
        short.reset()?;
        let (tokens, byte_pairs) =
            (self.whole_words.as_ref().filter(|_| dropout.is_none()), self.byte_pairs.get());
        if let Some(tokens) = tokens {
            let query = |word: &Word| {
                Query::new(&sinks.text[word.span[0] as usize..], sinks.bytes(word).len())
            };
            queries.clear();
            queries.extend(words.iter().map(query));
            tokens.prefetch(queries);
        }
        for (index, word) in words.iter().enumerate() {
            let bytes = sinks.bytes(word);
            let found = tokens.and_then(|tokens| tokens.answer(bytes, queries[index]));
            if let Some(id) = found.filter(|_| !word.is_piece) {
                sinks.with(word, |sink| {
                    sink.push_whole(id);
                    Ok(())
                })?;
                continue;
            }
            let is_bytes = self.spell(bytes, symbols)?;
            if symbols.len() > SHORT {
                if dropout.is_some() {
                    self.finish_short(words, sinks, dropout, short)?;
                }
                sinks.with(word, |sink| self.finish_long(symbols, sink, dropout, long))?;
                continue;
            }
            let known = byte_pairs.filter(|_| is_bytes);
            let pair_at = |at: usize| (bytes[at] as usize) << 8 | bytes[at + 1] as usize;
            short.add(index, symbols, |at| known.map(|known| known[pair_at(at)]));
            if short.is_full() {
                self.finish_short(words, sinks, dropout, short)?;
            }
        }
        self.finish_short(words, sinks, dropout, short)
    }

    fn finish_short(
        &self,
        words: &[Word],
        sinks: &mut BatchSink,
        dropout: &mut Option<Dropout>,
        short: &mut ShortMerger,
    ) -> Result<()> {
        short.run(&self.pairs, dropout);
        for (index, symbols) in short.take() {
            sinks.with(&words[index], |sink| self.emit(symbols, sink))?;
        }
        Ok(())
    }

    fn encode_alone(
        &self,
        sink: &mut Sink,
        dropout: &mut Option<Dropout>,
        Scratch { long, symbols, .. }: &mut Scratch,
    ) -> Result<()> {
        self.spell(sink.word, symbols)?;
        self.finish_long(symbols, sink, dropout, long)
    }

    #[inline(never)]
    fn finish_long(
        &self,
        symbols: &[Symbol],
        sink: &mut Sink,
        dropout: &mut Option<Dropout>,
        (heap, merged): &mut (HeapMerger, Vec<Symbol>),
    ) -> Result<()> {
        let banned = sink.banned;
        merged.clear();
        if dropout.is_none() && banned.is_empty() {
            heap.merge_in_windows(symbols, &self.pairs, merged)?;
        } else {
            let judge = &mut |candidate: Candidate| match banned.contains(candidate.merged.id) {
                true => Verdict::Forbid,
                false if dropout.as_mut().is_some_and(Dropout::drops) => Verdict::Postpone,
                false => Verdict::Merge,
            };
            heap.merge(symbols, &self.pairs, judge, merged)?;
        }
        sink.make_room(merged.len())?;
        self.emit(merged.iter().copied(), sink)
    }

    /// Each token that merges make of `word`, with the merges that built it, in order.
    pub fn trace(&self, word: &[u8], scratch: &mut Scratch) -> Result<Vec<(u32, Vec<MergeStep>)>> {
        let mut made = Vec::new();
        let note = &mut |candidate| {
            made.push(candidate);
            Verdict::Merge
        };
        let Scratch { long: (heap, merged), symbols, .. } = scratch;
        self.spell(word, symbols)?;
        merged.clear();
        heap.merge(symbols, &self.pairs, note, merged)?;
        Ok(trace::by_token(merged, made))
    }

    #[inline]
    fn spell(&self, word: &[u8], symbols: &mut Vec<Symbol>) -> Result<bool> {
        if word.len() > MAX_WORD_BYTES {
            bail!(
                LimitExceeded,
                "the text has a word of {} bytes; the limit is {MAX_WORD_BYTES}",
                word.len()
            );
        }
        self.alphabet.spell(word, symbols)
    }

    #[inline]
    fn emit(&self, symbols: impl Iterator<Item = Symbol>, sink: &mut Sink) -> Result<()> {
        let token = |Symbol { id, end }| ((id < self.real_ids).then_some(id), end as usize);
        self.unknown().push_fused(symbols.map(token), sink)
    }

    /// Where words cannot be cut, whatever the tokens are.
    #[inline(never)]
    pub fn fixed_seams(&self, spec: &Spec) -> Seams {
        let unknown = self.unknown();
        let stands_in =
            |merge: &Merge| unknown.stands_in(merge.left) || unknown.stands_in(merge.right);
        // SentencePiece joins no such tokens.
        let merges =
            if let spec::Model::Bpe(model) = &spec.model { &model.merges[..] } else { &[] };
        // Neither an affix nor a token that stands in for other text shows what it is next to.
        if self.alphabet.has_affixes() || merges.iter().any(stands_in) {
            return Seams::new(&|_, _| true);
        }
        let has_every_byte = unknown.has_every_byte();
        Seams::new(&|left, right| self.alphabet.keeps_together(left, right, has_every_byte))
    }

    pub fn unknown(&self) -> &Unknown {
        &self.alphabet.unknown
    }
}
