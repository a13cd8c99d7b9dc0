//! Encodes words a batch at a time: look them all up in the cache, have the model fill in the
//! misses, and copy the tokens out.

use super::{
    cache::{Batch, Cache},
    control::Controls,
    gate::Gate,
    output::Output,
};
use crate::{
    Result, Tokens, Words,
    model::{self, BatchSink, Model, Word},
    table::id_set::IdSet,
};
use alloc::{boxed::Box, vec::Vec};

/// One thread's cache, and its room to encode in.
#[derive(Default)]
pub struct Encoder {
    /// One without spans and one with, each made on first use, so ids never pay for offsets.
    caches: [Option<Cache>; 2],
    batch: Option<Box<Batch>>,
    misses: Misses,
    pub model: model::Scratch,
}

/// The words of one batch that the cache lacks, each once.
#[derive(Default)]
struct Misses {
    words: Vec<Word>,
    /// The latest of them for each value of ten bits of its hash, to spot one that comes twice.
    latest: Vec<u16>,
    tokens: Tokens,
}

impl Encoder {
    /// Swaps a small cache for a large one, and says whether that was still to do.
    pub fn grow_cache(&mut self, offsets: bool) -> Result<bool> {
        let cache = &mut self.caches[offsets as usize];
        let is_small = !cache.as_ref().is_some_and(Cache::is_large);
        if is_small {
            *cache = Some(Cache::large(offsets)?);
        }
        Ok(is_small)
    }

    /// Adds the tokens of `words`, which cut `text`.
    pub fn encode(
        &mut self,
        model: &Model,
        gate: &Gate,
        text: &str,
        words: &mut Words,
        out: &mut Output,
    ) -> Result<()> {
        let Self { caches, batch, misses, model: scratch, .. } = self;
        let (text, offsets) = (text.as_bytes(), out.offsets);
        let cache = match &mut caches[offsets as usize] {
            Some(cache) => cache,
            none => none.insert(Cache::small(offsets)?),
        };
        let batch = match batch {
            Some(batch) => batch,
            none => none.insert(Batch::new()?),
        };
        model.cut_long_words(text, words);
        batch.rewind();
        while batch.advance(text, words) {
            if model.tells_pieces_from_words() {
                batch.set_pieces_apart(words);
            }
            if offsets {
                batch.number(words, &mut out.word);
            }
            cache.make_room();
            batch.probe(cache, words);
            if batch.misses().next().is_some() {
                misses.gather(batch, text, words, cache);
                misses.fill(cache, batch, text, model, gate.controls, scratch)?;
                batch.probe_misses(cache);
            }

            let mut done = 0;
            for at in batch.misses() {
                batch.copy_hits(done..at, cache, out.tokens)?;
                let entry = batch.entry(at, text);
                if !cache.recall_long(&entry, out.tokens)? {
                    encode_uncached(model, gate, batch.word(at, words), text, out, scratch)?;
                }
                if offsets {
                    out.tokens.words.resize(out.tokens.spans.len(), batch.number_of(at));
                }
                done = at + 1;
            }
            batch.copy_hits(done..batch.len(), cache, out.tokens)?;
        }
        Ok(())
    }

    /// Gives back the room that a huge word took.
    pub fn shrink(&mut self) {
        self.model = model::Scratch::default();
    }
}

/// For a word that the cache cannot keep, or that later words have pushed out already.
#[inline(never)]
fn encode_uncached(
    model: &Model,
    gate: &Gate,
    word: Word,
    text: &[u8],
    &mut Output { ref mut tokens, offsets, .. }: &mut Output,
    scratch: &mut model::Scratch,
) -> Result<()> {
    let (ids, spans) = (tokens.ids.len(), tokens.spans.len());
    let mut sinks =
        BatchSink { text, offsets, banned: IdSet::EMPTY, tokens, on_done: &mut |_, _| {} };
    model.encode_all(&[word], &mut sinks, scratch)?;
    sinks.banned = gate.banned();
    if sinks.banned.is_empty()
        || !gate.controls.are_among(&sinks.tokens.ids[ids..], sinks.bytes(&word))
    {
        return Ok(());
    }
    sinks.tokens.ids.truncate(ids);
    sinks.tokens.spans.truncate(spans);
    model.encode_all(&[word], &mut sinks, scratch)
}

impl Misses {
    #[inline(never)]
    fn gather(&mut self, batch: &Batch, text: &[u8], words: &Words, cache: &Cache) {
        self.words.clear();
        self.latest.resize(1 << 10, 0);
        for at in batch.misses() {
            let entry = batch.entry(at, text);
            if !cache.wants(&entry) {
                continue;
            }
            let latest = &mut self.latest[(entry.hash >> 22) as usize];
            let earlier = self.words.get(*latest as usize);
            if !earlier.is_some_and(|word| batch.are_alike(word.index as usize, at)) {
                *latest = self.words.len() as u16;
                self.words.push(batch.word(at, words));
            }
        }
    }

    /// A word with a control token is left out, as its tokens depend on what a call allows.
    fn fill(
        &mut self,
        cache: &mut Cache,
        batch: &Batch,
        text: &[u8],
        model: &Model,
        controls: &Controls,
        scratch: &mut model::Scratch,
    ) -> Result<()> {
        let (offsets, tokens) = (cache.has_spans, &mut self.tokens);
        let on_done = &mut |word: &Word, tokens: &mut Tokens| {
            let entry = batch.entry(word.index as usize, text);
            if !controls.are_among(&tokens.ids, entry.bytes) {
                cache.insert(&entry, tokens);
            }
            tokens.clear();
        };
        tokens.clear();
        let sinks = &mut BatchSink { text, offsets, banned: IdSet::EMPTY, tokens, on_done };
        model.encode_all(&self.words, sinks, scratch)
    }
}
