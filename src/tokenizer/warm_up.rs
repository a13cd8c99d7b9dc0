//! Gets ready for much text, a step at a time, so that no call stalls and a few messages never pay.
//!
//! First the model works out its tables. Then the cache grows, and is seeded with common words.

use super::{encoder::Encoder, gate::Gate, output::Output};
use crate::{
    Result, Tokens, Words,
    model::{self, Model},
    reserve::check_room,
    table::key::KEY_BYTES,
};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// A tokenizer that sees no more bytes than this never warms up.
const COLD_TEXT: usize = 16 << 10;

/// After those, each so many bytes pay for one step, which takes about half a millisecond.
const TEXT_PER_STEP: usize = 4 << 10;

/// More than one step of seeding takes.
const ROOM_TO_SEED: usize = 1 << 20;

/// Vocabularies list the commonest tokens first, and most of those are words too.
const SEEDS: u32 = 64 << 10;
const SEEDS_PER_STEP: u32 = 4 << 10;

/// One thread's progress.
#[derive(Default)]
pub struct WarmUp {
    /// Bytes of text that have not been spent on steps.
    credit: usize,
    model: model::WarmUp,
    /// For the cache without spans and the one with, the ids that have been offered to it.
    seeded: [u32; 2],
}

/// What is being warmed up.
pub struct Subject<'a> {
    pub model: &'a Model,
    pub gate: &'a Gate<'a>,
    pub encoder: &'a mut Encoder,
    pub offsets: bool,
}

impl WarmUp {
    /// Takes the steps that `len` more bytes of text pay for.
    #[inline]
    pub fn pay(&mut self, len: usize, subject: Subject) {
        if self.seeded[subject.offsets as usize] < SEEDS {
            self.spend(len, subject);
        }
    }

    #[inline(never)]
    fn spend(&mut self, len: usize, mut subject: Subject) {
        self.credit = self.credit.saturating_add(len);
        while self.credit >= COLD_TEXT + TEXT_PER_STEP {
            self.credit -= TEXT_PER_STEP;
            // Without the memory for a step, the tokenizer just stays cold.
            if self.step(&mut subject) != Ok(true) {
                self.credit = COLD_TEXT;
            }
        }
    }

    /// Says whether there is more to do.
    fn step(&mut self, subject: &mut Subject) -> Result<bool> {
        let (model, offsets) = (subject.model, subject.offsets);
        if !model.warm_up_step(&mut self.model)? || subject.encoder.grow_cache(offsets)? {
            return Ok(true);
        }
        check_room(ROOM_TO_SEED)?;
        // The commonest last, so that they are first in their buckets.
        let seeded = &mut self.seeded[offsets as usize];
        let seeds = if model.has_common_words_first() { SEEDS.min(model.vocab_len()) } else { 0 };
        let end = seeds.saturating_sub(*seeded);
        *seeded = if end > SEEDS_PER_STEP { *seeded + SEEDS_PER_STEP } else { u32::MAX };
        seed(subject, end.saturating_sub(SEEDS_PER_STEP)..end);
        Ok(end > SEEDS_PER_STEP)
    }
}

/// Encodes the text of each of the tokens `ids` as a word, which leaves it in the cache.
fn seed(&mut Subject { model, gate, ref mut encoder, offsets }: &mut Subject, ids: Range<u32>) {
    let (mut text, mut words, lexicon) = (String::new(), Words::default(), model.lexicon(ids));
    for word in lexicon.iter().filter_map(|(word, _)| str::from_utf8(word).ok()) {
        if word.len() <= KEY_BYTES {
            text.push_str(word);
            words.append_word(word.len());
        }
    }
    let (tokens, noted_spaces) = (&mut Tokens::default(), &mut Vec::new());
    // A word that cannot be spelled is an error only when a caller's text has it.
    _ = encoder.encode(
        model,
        gate,
        &text,
        &mut words,
        &mut Output { tokens, offsets, word: 0, noted_spaces },
    );
}
