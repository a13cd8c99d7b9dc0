//! The tokens of words seen before, in a fixed amount of memory.
//!
//! Nearly every word of a text has come up already, so this is where encoding spends its time.
//! The usual case, a short word of a few tokens, is [`replay`]ed without a branch that depends on
//! it. The rest are recalled here.

mod key;
mod replay;

use super::pipeline::Output;
use crate::limits::ID_BITS;
use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;
use key::{KEY_BYTES, Key};

pub use key::Source;

const BUCKET_BITS: u32 = 15;

/// Longer words seldom come again.
const LONGEST_WORD: usize = 96;

/// The `u32`s in the spill area, which is emptied when it is full.
const SPILL_ROOM: usize = 1 << 18;

// A token in a slot is its id, its first byte, its last byte and, in the first, the count.
const ID_MASK: u32 = (1 << ID_BITS) - 1;
const START_SHIFT: u32 = ID_BITS;
const LAST_SHIFT: u32 = START_SHIFT + 4;
const COUNT_SHIFT: u32 = LAST_SHIFT + 4;
const INLINE: usize = 4;
/// In place of a count: the rest of the slot is a count, a place in the spill area and its era.
const SPILLED: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Slot {
    key: Key,
    tokens: [u32; INLINE],
}

/// One line of the processor's cache. The word last seen is first.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

pub struct Cache {
    buckets: Box<[Bucket]>,
    /// For what does not fit in a slot: ids, then spans, then the bytes of a long word.
    spill: Vec<u32>,
    era: u32,
}

/// Whether whole words are looked up, or pieces of one.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What each adds to the count of words.
    words: u32,
    /// Moves it to another bucket than a word with the same bytes has.
    salt: usize,
}

impl Kind {
    pub const WORD: Self = Self { words: 1, salt: 0 };

    /// With `ignore_merges`, the same bytes can have other tokens as a piece than as a word.
    pub fn piece(differs_from_word: bool) -> Self {
        Self { words: 0, salt: differs_from_word as usize }
    }

    #[inline(always)]
    fn bucket(self, key: Key) -> usize {
        (key.hash() >> (64 - BUCKET_BITS)) as usize ^ self.salt
    }
}

/// A word that is not in the cache, and where its tokens are about to start.
pub struct Vacancy {
    word: Range<usize>,
    key: Key,
    bucket: usize,
    mark: usize,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            buckets: vec![Bucket::default(); 1 << BUCKET_BITS].into(),
            spill: Vec::new(),
            era: 0,
        }
    }

    /// Adds the tokens of `word` if they are known, and else says where they will go.
    #[inline]
    pub fn recall(
        &mut self,
        source: &Source,
        word: Range<usize>,
        kind: Kind,
        out: &mut Output,
    ) -> Option<Vacancy> {
        let key = source.key(word.start..word.end.min(word.start + LONGEST_WORD + 1));
        let bucket = kind.bucket(key);
        let [latest, earlier] = &mut self.buckets[bucket].0;
        if earlier.key == key {
            core::mem::swap(latest, earlier);
        }
        let slot = *latest;
        if slot.key == key
            && self.copy_out(slot, &source.text[word.clone()], word.start as u32, out)
        {
            return None;
        }
        Some(Vacancy { word, key, bucket, mark: out.tokens.ids.len() })
    }

    #[inline]
    fn copy_out(&self, slot: Slot, word: &[u8], start: u32, out: &mut Output) -> bool {
        let [SPILLED, count, at, era] = slot.tokens else {
            for token in &slot.tokens[..(slot.tokens[0] >> COUNT_SHIFT) as usize] {
                out.tokens.ids.push(token & ID_MASK);
                if out.offsets {
                    out.tokens.spans.push([
                        start + (token >> START_SHIFT & 15),
                        start + (token >> LAST_SHIFT & 15) + 1,
                    ]);
                }
            }
            return true;
        };
        if era != self.era {
            return false;
        }
        let (ids, rest) = self.spill[at as usize..].split_at(count as usize);
        let (spans, bytes) = rest.split_at(if out.offsets { ids.len() } else { 0 });
        if word.len() > KEY_BYTES && !bytemuck::cast_slice(bytes).starts_with(word) {
            return false;
        }
        out.tokens.ids.extend_from_slice(ids);
        out.tokens
            .spans
            .extend(spans.iter().map(|span| [start + (span & 0xFFFF), start + (span >> 16)]));
        true
    }

    /// Keeps the tokens that were added since `vacancy` was found.
    #[inline]
    pub fn remember(&mut self, vacancy: Vacancy, source: &Source, out: &Output) {
        let Vacancy { word, key, bucket, mark } = vacancy;
        if word.len() > LONGEST_WORD {
            return;
        }
        let ids = &out.tokens.ids[mark..];
        let spans =
            if out.offsets { &out.tokens.spans[out.tokens.spans.len() - ids.len()..] } else { &[] };
        let spans = spans.iter().map(|span| span.map(|at| at - word.start as u32));

        let mut tokens: [u32; INLINE];
        if word.len() <= KEY_BYTES
            && ids.len() <= INLINE
            && spans.clone().all(|[start, end]| start < end)
        {
            tokens = core::array::from_fn(|i| ids.get(i).copied().unwrap_or(0));
            for (token, [start, end]) in tokens.iter_mut().zip(spans) {
                *token |= start << START_SHIFT | (end - 1) << LAST_SHIFT;
            }
            tokens[0] |= (ids.len() as u32) << COUNT_SHIFT;
        } else {
            if self.spill.len() + 2 * ids.len() + word.len() > SPILL_ROOM {
                self.next_era();
            }
            tokens = [SPILLED, ids.len() as u32, self.spill.len() as u32, self.era];
            self.spill.extend_from_slice(ids);
            self.spill.extend(spans.map(|[start, end]| start | end << 16));
            if word.len() > KEY_BYTES {
                let at = self.spill.len();
                self.spill.resize(at + word.len().div_ceil(4), 0);
                bytemuck::cast_slice_mut(&mut self.spill[at..])[..word.len()]
                    .copy_from_slice(&source.text[word]);
            }
        }
        let [latest, earlier] = &mut self.buckets[bucket].0;
        if latest.key != key {
            *earlier = *latest;
        }
        *latest = Slot { key, tokens };
    }

    #[cold]
    fn next_era(&mut self) {
        self.spill.clear();
        match self.era.checked_add(1) {
            Some(era) => self.era = era,
            None => *self = Self::new(),
        }
    }
}
