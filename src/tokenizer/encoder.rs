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
    reserve::check_room,
    table::{gradual::STEP, id_set::IdSet},
};
use alloc::{boxed::Box, vec::Vec};

/// A tokenizer that sees no more bytes than this never warms up.
const COLD_TEXT: usize = 64 << 10;

/// After those, each so many bytes pay for one step of warming up.
const TEXT_PER_STEP: usize = 4 << 10;

/// One call takes so many steps at most, and one more for each [`TEXT_PER_FURTHER_STEP`] bytes.
const STEPS_PER_CALL: usize = 4;
const TEXT_PER_FURTHER_STEP: usize = 16 << 10;

/// More than any table takes for each token.
const ROOM_PER_TOKEN: usize = 32;

/// BPE learns the commonest words first, so the cache starts with those of the lowest ids.
const SEEDS: u32 = 60_000;

/// One thread's cache, and its room to encode in.
#[derive(Default)]
pub struct Encoder {
    /// One without spans and one with, each made on first use, so ids never pay for offsets.
    caches: [Option<Cache>; 2],
    batch: Option<Box<Batch>>,
    misses: Misses,
    pub model: model::Scratch,
    warm_up: WarmUp,
}

#[derive(Default)]
struct WarmUp {
    /// Bytes of text that have not been spent on steps.
    credit: usize,
    model: model::WarmUp,
    /// For each cache, how many ids have been offered to it. With all [`SEEDS`], it is warm.
    seeded: [u32; 2],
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
    /// Warms up in proportion to the `len` bytes of a call, so that none stalls.
    #[inline]
    pub fn pay_for_warm_up(
        &mut self,
        model: &Model,
        controls: &Controls,
        len: usize,
        offsets: bool,
    ) {
        if self.warm_up.seeded[offsets as usize] >= SEEDS {
            return;
        }
        self.warm_up.credit = self.warm_up.credit.saturating_add(len);
        let earned = self.warm_up.credit.saturating_sub(COLD_TEXT) / TEXT_PER_STEP;
        for _ in 0..earned.min(STEPS_PER_CALL + len / TEXT_PER_FURTHER_STEP) {
            self.warm_up.credit -= TEXT_PER_STEP;
            if !self.warm_up_step(model, controls, offsets) {
                break;
            }
        }
    }

    /// Grows the cache, or works on the model's tables, or seeds the cache. Says whether there is
    /// more to do. Without the memory for it, the tokenizer just stays cold.
    #[cold]
    #[inline(never)]
    pub fn warm_up_step(&mut self, model: &Model, controls: &Controls, offsets: bool) -> bool {
        let Some(cache) = self.caches[offsets as usize].as_mut().filter(|cache| cache.is_large())
        else {
            let Ok(large) = Cache::large(offsets) else { return false };
            self.caches[offsets as usize] = Some(large);
            return true;
        };
        if check_room(model.vocab_len() as usize * ROOM_PER_TOKEN).is_err() {
            return false;
        }
        if !model.warm_up_step(&mut self.warm_up.model) {
            return true;
        }
        let seeded = &mut self.warm_up.seeded[offsets as usize];
        let left = SEEDS.saturating_sub(*seeded);
        // The commonest last, so that they are first in their buckets.
        for id in (left.saturating_sub(STEP)..left).rev().filter(|&id| !controls.ids.contains(id)) {
            model.word_of(id).inspect(|word| cache.seed(word, id));
        }
        *seeded += left.min(STEP);
        *seeded < SEEDS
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
