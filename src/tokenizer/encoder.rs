//! Encodes words: from the cache if they were seen before, and else through the model.

use super::{
    cache::{Cache, Kind, Source},
    pipeline::Output,
};
use crate::{
    Result, Words,
    model::{Model, Sink},
};
use core::ops::Range;

/// Up to this length, an ASCII word has few places to cut and merges quickly as it is.
const SHORT_WORD: usize = 16;

pub struct Encoder {
    pub model: Model,
    /// One without spans and one with, each made on first use, so ids never pay for offsets.
    caches: [Option<Cache>; 2],
    pieces: Words,
}

impl Encoder {
    pub fn new(model: Model) -> Self {
        Self { model, caches: [None, None], pieces: Words::default() }
    }

    pub fn encode(&mut self, text: &str, words: &Words, out: &mut Output) -> Result<()> {
        let cache = self.caches[out.offsets as usize].get_or_insert_with(Cache::new);
        let mut run = Run { model: &mut self.model, cache, source: &Source::new(text), out };
        let mut words = words.iter();
        while let Some(word) = run.cache.replay(run.source, &mut words, 0, Kind::WORD, run.out) {
            run.word(word, &mut self.pieces)?;
            run.out.end_word();
        }
        Ok(())
    }

    pub fn shrink(&mut self) {
        self.model.shrink();
        self.pieces = Words::default();
    }
}

struct Run<'a, 'b> {
    model: &'a mut Model,
    cache: &'a mut Cache,
    source: &'a Source<'a>,
    out: &'a mut Output<'b>,
}

impl Run<'_, '_> {
    fn word(&mut self, word: Range<usize>, pieces: &mut Words) -> Result<()> {
        let Some(vacancy) = self.cache.recall(self.source, word.clone(), Kind::WORD, self.out)
        else {
            return Ok(());
        };
        let mut sink = Sink::new(self.source.text, word.clone(), self.out.offsets, self.out.tokens);
        match self.model {
            Model::Bpe(bpe) if word.len() > SHORT_WORD || !sink.word.is_ascii() => {
                if let Some(id) = bpe.whole_token(sink.word) {
                    sink.push_whole(id);
                } else if bpe.seams().cut(sink.word, pieces) {
                    let kind = Kind::piece(bpe.ignores_merges());
                    self.pieces(pieces, word.start, kind)?;
                } else {
                    bpe.merge(&mut sink)?;
                }
            }
            _ => self.model.encode(&mut sink)?,
        }
        self.cache.remember(vacancy, self.source, self.out);
        Ok(())
    }

    /// Encodes the pieces of a BPE word that starts at `start`.
    fn pieces(&mut self, pieces: &Words, start: usize, kind: Kind) -> Result<()> {
        let Model::Bpe(bpe) = self.model else { return Ok(()) };
        let mut pieces = pieces.iter();
        while let Some(piece) = self.cache.replay(self.source, &mut pieces, start, kind, self.out) {
            if let Some(vacancy) = self.cache.recall(self.source, piece.clone(), kind, self.out) {
                let mut sink =
                    Sink::new(self.source.text, piece, self.out.offsets, self.out.tokens);
                if bpe.ignores_merges() { bpe.merge(&mut sink) } else { bpe.encode(&mut sink) }?;
                self.cache.remember(vacancy, self.source, self.out);
            }
            self.out.number_tokens();
        }
        Ok(())
    }
}
