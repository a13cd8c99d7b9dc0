//! Encodes words: the model teaches the cache those that are new, and then the cache has them all.

use super::{
    cache::{Batch, Cache, Word},
    output::Output,
};
use crate::{
    Result, Tokens, Words,
    model::{Job, Kind, Model, Outlet},
};
use alloc::{boxed::Box, vec::Vec};

/// Warming up takes longer than this much text does without it.
const MUCH_TEXT: usize = 256 << 10;

/// BPE learns the commonest words first, so the cache starts with those of the lowest ids.
const SEEDS: u32 = 60_000;

pub struct Encoder {
    pub model: Model,
    /// The bytes of text so far, up to [`MUCH_TEXT`].
    seen: usize,
    /// One without spans and one with, each made on first use, so ids never pay for offsets.
    caches: [Option<Cache>; 2],
    batch: Box<Batch>,
    lesson: Lesson,
}

/// The new words of one batch.
struct Lesson {
    jobs: Vec<Job>,
    /// The latest job for each value of ten bits of its hash, to spot a word that comes twice.
    latest: [u16; 1024],
    tokens: Tokens,
}

impl Encoder {
    pub fn new(model: Model) -> Self {
        let lesson = Lesson { jobs: Vec::new(), latest: [0; 1024], tokens: Tokens::default() };
        Self { model, seen: 0, caches: [None, None], batch: Batch::new(), lesson }
    }

    /// Gets ready for much text, which a few messages are done without.
    #[cold]
    pub fn warm_up(&mut self) {
        if self.seen < MUCH_TEXT {
            (self.seen, self.caches) = (MUCH_TEXT, [None, None]);
            self.model.warm_up();
        }
    }

    pub fn encode(&mut self, text: &str, words: &mut Words, out: &mut Output) -> Result<()> {
        match self.seen + text.len() {
            seen @ ..MUCH_TEXT => self.seen = seen,
            _ if self.seen < MUCH_TEXT => self.warm_up(),
            _ => {}
        }
        let Self { model, seen, caches, batch, lesson } = self;
        let (text, offsets) = (text.as_bytes(), out.offsets);
        let cache =
            caches[offsets as usize].get_or_insert_with(|| new_cache(model, *seen, offsets));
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
            batch.probe(cache);
            if batch.exceptions().next().is_some() {
                lesson.gather(batch, text, words, cache);
                lesson.teach(model, batch, text, cache)?;
                batch.probe_exceptions(cache);
            }
            emit(batch, text, words, cache, model, out.tokens)?;
        }
        Ok(())
    }
}

/// Adds the tokens of a whole batch, in order.
fn emit(
    batch: &Batch,
    text: &[u8],
    words: &Words,
    cache: &Cache,
    model: &mut Model,
    tokens: &mut Tokens,
) -> Result<()> {
    let (offsets, mut done) = (cache.has_spans, 0);
    for at in batch.exceptions() {
        batch.replay(done..at, cache, tokens);
        let word = batch.word(at, text);
        if !cache.recall_long(&word, tokens) {
            // It cannot be kept, or later words have pushed it out already.
            let outlet = &mut Outlet { text, offsets, tokens, on_done: &mut |_, _| {} };
            model.encode_all(&[job(&word, at, batch, words)], outlet)?;
        }
        if offsets {
            tokens.words.resize(tokens.spans.len(), batch.number_of(at));
        }
        done = at + 1;
    }
    batch.replay(done..batch.len(), cache, tokens);
    Ok(())
}

#[cold]
fn new_cache(model: &Model, seen: usize, has_spans: bool) -> Cache {
    if seen < MUCH_TEXT {
        return Cache::small(has_spans);
    }
    let mut cache = Cache::large(has_spans);
    if let Kind::Bpe(bpe) = &model.kind {
        // The commonest last, so that they are first in their buckets.
        for id in (0..SEEDS).rev() {
            bpe.word_of(id).inspect(|word| cache.seed(word, id));
        }
    }
    cache
}

impl Lesson {
    #[inline(never)]
    fn gather(&mut self, batch: &Batch, text: &[u8], words: &Words, cache: &Cache) {
        self.jobs.clear();
        for at in batch.exceptions() {
            let word = batch.word(at, text);
            if !cache.wants(&word) {
                continue;
            }
            let latest = &mut self.latest[(word.hash >> 22) as usize];
            let earlier = self.jobs.get(*latest as usize);
            if !earlier.is_some_and(|job| batch.are_alike(job.tag as usize, at)) {
                *latest = self.jobs.len() as u16;
                self.jobs.push(job(&word, at, batch, words));
            }
        }
    }

    fn teach(
        &mut self,
        model: &mut Model,
        batch: &Batch,
        text: &[u8],
        cache: &mut Cache,
    ) -> Result<()> {
        let (offsets, tokens) = (cache.has_spans, &mut self.tokens);
        let on_done = &mut |job: &Job, tokens: &mut Tokens| {
            cache.remember(&batch.word(job.tag as usize, text), tokens);
            tokens.clear();
        };
        tokens.clear();
        model.encode_all(&self.jobs, &mut Outlet { text, offsets, tokens, on_done })
    }
}

#[inline]
fn job(word: &Word, at: usize, batch: &Batch, words: &Words) -> Job {
    Job {
        span: [word.start as u32, (word.start + word.bytes.len()) as u32],
        is_piece: batch.is_piece(at, words),
        tag: at as u16,
    }
}
