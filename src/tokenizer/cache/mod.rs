//! The tokens of words seen before, in a fixed amount of memory.
//!
//! Nearly every word of a text has come up already, so this is where encoding spends its time.
//! The usual case, a short word of a few tokens, is looked up in a [`Batch`]. The exceptions are
//! recalled here, one by one.

mod batch;

use crate::{
    Tokens,
    key::{KEY_BYTES, Key},
    limits::ID_BITS,
};
use alloc::{boxed::Box, vec::Vec};
use bytemuck::Zeroable;
use wide::u32x4;

pub use batch::Batch;

/// A cache starts small, as many tokenizers only ever see a few messages, and grows once.
const FIRST_BUCKETS: usize = 1 << 9;
const BUCKETS: usize = 1 << 15;

/// A hash's bits from this one up choose its bucket.
const BUCKET_SHIFT: u32 = 32 - BUCKETS.ilog2();

/// Longer words seldom come again.
pub const LONGEST_WORD: usize = 96;

/// The `u32`s in the spill area, which is emptied when it is full.
const SPILL_ROOM: usize = 1 << 18;

// A token in a slot is its id, its first byte, its last byte and, in the first, the count.
const ID_MASK: u32 = (1 << ID_BITS) - 1;
const START_SHIFT: u32 = ID_BITS;
const LAST_SHIFT: u32 = START_SHIFT + 4;
const COUNT_SHIFT: u32 = LAST_SHIFT + 4;
const INLINE: usize = 4;
/// In place of a count: the rest of the slot is a count, where the ids end in the spill area, and its era.
const SPILLED: u32 = u32::MAX;

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    key: Key,
    tokens: [u32; INLINE],
}

/// One line of the processor's cache. The word last seen is first.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

pub struct Cache {
    has_spans: bool,
    buckets: Box<[Bucket]>,
    /// How many words it has been taught.
    taught: usize,
    /// For what does not fit in a slot: spans, then ids, then the [`quads`] of a long word.
    spill: Vec<u32>,
    era: u32,
}

/// A word to look up.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub bytes: &'a [u8],
    /// Where it starts in the text.
    pub start: usize,
    key: Key,
    /// Chooses its bucket.
    pub hash: u32,
}

impl Cache {
    pub fn new(has_spans: bool) -> Self {
        let buckets = bytemuck::zeroed_slice_box(FIRST_BUCKETS);
        Self { has_spans, buckets, taught: 0, spill: Vec::new(), era: 0 }
    }

    /// Takes its full size, and forgets all, once it is half full.
    #[inline]
    pub fn grow_if_due(&mut self) {
        if self.taught > FIRST_BUCKETS && self.buckets.len() < BUCKETS {
            self.buckets = bytemuck::zeroed_slice_box(BUCKETS);
        }
    }

    #[inline(always)]
    fn place(&self, hash: u32) -> usize {
        (hash >> BUCKET_SHIFT) as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> &Bucket {
        // SAFETY: there is always a bucket, and a place is at most their number less one.
        unsafe { self.buckets.get_unchecked(self.place(hash)) }
    }

    /// The slot of `word`, which becomes the first of its bucket.
    #[inline]
    pub fn find(&mut self, word: &Word) -> Option<[u32; INLINE]> {
        let slots = &mut self.buckets[self.place(word.hash)].0;
        if slots[1].key == word.key {
            slots.swap(0, 1);
        }
        let Slot { key, tokens } = slots[0];
        let is_current = || match tokens {
            [SPILLED, _, _, era] if era != self.era => false,
            [SPILLED, _, end, _] if word.bytes.len() > KEY_BYTES => quads(word.bytes)
                .zip(&self.spill[end as usize..])
                .all(|(quad, &other)| quad == other),
            _ => true,
        };
        (key == word.key && is_current()).then_some(tokens)
    }

    /// Adds the tokens of `word`, if they are known.
    #[inline]
    pub fn recall(&mut self, word: &Word, tokens: &mut Tokens) -> bool {
        let Some(found) = self.find(word) else { return false };
        let start = word.start as u32;
        let [SPILLED, count, end, _] = found else {
            batch::append_tokens(&[u32x4::from_array(found)], &[start], self.has_spans, tokens);
            return true;
        };
        let (before, ids) = self.spill[..end as usize].split_at((end - count) as usize);
        tokens.ids.extend(ids.iter().map(|id| id & ID_MASK));
        if self.has_spans {
            let spans = before[before.len() - ids.len()..].iter();
            tokens.spans.extend(spans.map(|span| [start + (span & 0xFFFF), start + (span >> 16)]));
        }
        true
    }

    /// Keeps `tokens` as those of `word`, which has at most [`LONGEST_WORD`] bytes.
    #[inline]
    pub fn remember(&mut self, word: &Word, Tokens { ids, spans, .. }: &Tokens) {
        let spans = spans.iter().map(|span| span.map(|at| at - word.start as u32));
        self.taught = self.taught.saturating_add(1);
        let is_long = word.bytes.len() > KEY_BYTES;
        let mut tokens: [u32; INLINE];
        if !is_long && ids.len() <= INLINE && spans.clone().all(|[start, end]| start < end) {
            tokens = core::array::from_fn(|i| ids.get(i).copied().unwrap_or(0));
            for (token, [start, end]) in tokens.iter_mut().zip(spans) {
                *token |= start << START_SHIFT | (end - 1) << LAST_SHIFT;
            }
            tokens[0] |= (ids.len() as u32) << COUNT_SHIFT;
        } else {
            if self.spill.len() + 2 * ids.len() + word.bytes.len() > SPILL_ROOM {
                self.next_era();
            }
            self.spill.extend(spans.map(|[start, end]| start | end << 16));
            self.spill.extend(ids.iter().map(|id| id & ID_MASK));
            tokens = [SPILLED, ids.len() as u32, self.spill.len() as u32, self.era];
            if is_long {
                self.spill.extend(quads(word.bytes));
            }
        }
        let [latest, earlier] = &mut self.buckets[self.place(word.hash)].0;
        if latest.key != word.key {
            *earlier = *latest;
        }
        *latest = Slot { key: word.key, tokens };
    }

    #[cold]
    fn next_era(&mut self) {
        self.spill.clear();
        match self.era.checked_add(1) {
            Some(era) => self.era = era,
            None => *self = Self::new(self.has_spans),
        }
    }
}

/// What tells a long word from others with its key: its length, and its bytes four at a time.
fn quads(word: &[u8]) -> impl Iterator<Item = u32> {
    let whole = word.as_chunks().0.iter().chain(word.last_chunk());
    core::iter::once(word.len() as u32).chain(whole.map(|&quad| u32::from_le_bytes(quad)))
}
