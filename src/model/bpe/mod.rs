//! Byte-pair encoding: start from bytes or characters, and join the neighbours with the lowest
//! rank, the leftmost first, until no pair merges.

mod alphabet;
mod long;
mod pairs;
mod short;
mod shortcuts;

use super::{
    Job, Lexicon, Outlet, Seams, Sink,
    dictionary::{Dictionary, Query},
    unknown::Unknown,
};
use crate::{
    Result,
    error::bail,
    spec::{self, Merge, Vocab},
    table::key::KEY_BYTES,
};
use alloc::{vec, vec::Vec};
use alphabet::Alphabet;
use long::{Candidate, HeapMerger};
use pairs::Pairs;
use short::{SHORT, ShortMerger};
use shortcuts::Shortcuts;

/// The most bytes in a word that no seam lets us cut. Real ones have a few hundred.
const MAX_WORD_BYTES: usize = 128 << 20;

pub struct Bpe {
    tokens: Dictionary,
    alphabet: Alphabet,
    pairs: Pairs,
    /// A word that is a token stays that token, even where its merges would not lead there.
    pub ignores_merges: bool,
    shortcuts: Shortcuts,
    /// Ids from here on are characters that merge but are not tokens themselves.
    real_ids: u32,
    queries: Vec<Query>,
    short: ShortMerger,
    heap: HeapMerger,
    symbols: Vec<Symbol>,
}

/// A token in the making. It starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
struct Symbol {
    id: u32,
    end: u32,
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
        let needs_every_token = model.ignore_merges
            || !model.continuing_prefix.is_empty()
            || !model.end_suffix.is_empty();
        let tokens = Dictionary::up_to(
            if needs_every_token { usize::MAX } else { char::MAX.len_utf8() },
            lexicon,
        );
        Self::ranked(model, &|index, _| index, tokens, unknown, vocab.len())
    }

    /// `rank` takes a merge's index and result. It never falls from one merge to the next.
    pub fn ranked(
        model: &spec::Bpe,
        rank: &dyn Fn(u32, u32) -> u32,
        tokens: Dictionary,
        unknown: Unknown,
        real_ids: u32,
    ) -> Self {
        Self {
            alphabet: Alphabet::new(model, &tokens, unknown),
            tokens,
            pairs: Pairs::new(&model.merges, rank),
            ignores_merges: model.ignore_merges,
            shortcuts: Shortcuts::default(),
            real_ids,
            queries: Vec::new(),
            short: ShortMerger::default(),
            heap: HeapMerger::default(),
            symbols: Vec::new(),
        }
    }

    /// The text of `id`, if a word with that text is known to be that token.
    pub fn word_of(&self, id: u32) -> Option<&[u8]> {
        let text = self.tokens.lexicon.get(id);
        (!text.is_empty()
            && self.whole_token(text, Query::new(text, text.len()), false) == Some(id))
        .then_some(text)
    }

    /// Works out the tables that only pay on much text.
    #[cold]
    pub fn warm_up(&mut self) {
        self.shortcuts.learn_byte_pairs(&self.alphabet, &self.pairs);
        if !self.ignores_merges && !self.alphabet.has_affixes() {
            self.tokens.index_up_to(usize::MAX);
            self.shortcuts.prove_tokens(&self.tokens, &self.pairs);
        }
    }

    /// Encodes each of `jobs`, in any order. They are done together, as that is far quicker.
    pub fn encode_all(&mut self, jobs: &[Job], outlet: &mut Outlet) -> Result<()> {
        // Words may be left from a call that failed.
        self.short.clear();
        let query =
            |job: &Job| Query::new(&outlet.text[job.span[0] as usize..], outlet.bytes(job).len());
        self.queries.clear();
        self.queries.extend(jobs.iter().map(query));
        self.tokens.prefetch(&self.queries);
        for (tag, job) in jobs.iter().enumerate() {
            let word = outlet.bytes(job);
            if let Some(id) = self.whole_token(word, self.queries[tag], job.is_piece) {
                outlet.deliver(job, |sink| {
                    sink.push_whole(id);
                    Ok(())
                })?;
                continue;
            }
            let is_bytes = self.spell(word)?;
            if self.symbols.len() > SHORT {
                let symbols = core::mem::take(&mut self.symbols);
                self.heap.merge_in_windows(&symbols, &self.pairs, &mut self.symbols);
                outlet.deliver(job, |sink| self.emit(sink))?;
                continue;
            }
            let byte_pair = |at: usize| self.shortcuts.byte_pair(word[at], word[at + 1]);
            self.short.add(tag, &self.symbols, |at| is_bytes.then(|| byte_pair(at))?);
            if self.short.is_full() {
                self.finish_short(jobs, outlet)?;
            }
        }
        self.finish_short(jobs, outlet)
    }

    fn finish_short(&mut self, jobs: &[Job], outlet: &mut Outlet) -> Result<()> {
        self.short.run(&self.pairs);
        while let Some((tag, symbols)) = self.short.take() {
            outlet
                .deliver(&jobs[tag], |sink| emit(symbols, self.real_ids, &self.alphabet, sink))?;
        }
        Ok(())
    }

    /// The token that is known to be all of `word`.
    #[inline]
    fn whole_token(&self, word: &[u8], query: Query, is_piece: bool) -> Option<u32> {
        let id = self.tokens.answer(word, query).filter(|&id| id < self.real_ids)?;
        (self.ignores_merges && !is_piece || self.shortcuts.encodes_to_itself(id)).then_some(id)
    }

    /// Encodes with each merge passed over by chance.
    pub fn sample(
        &mut self,
        sink: &mut Sink,
        dropout: f32,
        random: &mut fastrand::Rng,
    ) -> Result<()> {
        if dropout == 0.0
            && let Some(id) =
                self.whole_token(sink.word, Query::new(sink.word, sink.word.len()), false)
        {
            sink.push_whole(id);
            return Ok(());
        }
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
    fn spell(&mut self, word: &[u8]) -> Result<bool> {
        if word.len() > MAX_WORD_BYTES {
            bail!(
                LimitExceeded,
                "the text has a word of {} bytes; the limit is {MAX_WORD_BYTES}",
                word.len()
            );
        }
        self.alphabet.spell(word, &self.tokens, &mut self.symbols)
    }

    fn emit(&self, sink: &mut Sink) -> Result<()> {
        emit(self.symbols.iter().copied(), self.real_ids, &self.alphabet, sink)
    }

    /// Where words can be cut.
    #[inline(never)]
    pub fn seams(&self) -> Seams {
        let (lexicon, unknown) = (&self.tokens.lexicon, &self.alphabet.unknown);
        let has_every_byte = unknown.has_every_byte();
        let mut seams =
            Seams::new(&|left, right| self.alphabet.keeps_together(left, right, has_every_byte));
        let add = |(Merge { left, right, .. }, _)| {
            seams.add(self.own_text(left)?, self.own_text(right)?);
            Some(())
        };
        // Neither an affix nor a token that stands in for other text shows what it is next to.
        if self.alphabet.has_affixes() || self.pairs.iter().try_for_each(add).is_none() {
            return Seams::new(&|_, _| true);
        }
        if self.ignores_merges {
            // A word that is a token stays whole, even where no merge holds it together.
            lexicon
                .iter()
                .filter(|(text, _)| text.len() > KEY_BYTES)
                .for_each(|(text, _)| seams.add_inside(text));
        }
        seams
    }

    pub fn own_text(&self, id: u32) -> Option<&[u8]> {
        self.alphabet.unknown.own_text(id, &self.tokens.lexicon)
    }

    /// Gives back the room that a huge word took.
    pub fn shrink(&mut self) {
        (self.heap, self.symbols) = Default::default();
    }
}

#[inline]
fn emit(
    symbols: impl Iterator<Item = Symbol>,
    real_ids: u32,
    alphabet: &Alphabet,
    sink: &mut Sink,
) -> Result<()> {
    let tokens = symbols.map(|Symbol { id, end }| ((id < real_ids).then_some(id), end as usize));
    alphabet.unknown.push_fused(tokens, sink)
}
