//! The cache's buckets, and what goes in and out of them.

use super::packed::Packed;
use crate::{
    Error, Result, Tokens,
    reserve::with_room,
    table::key::{KEY_BYTES, Key},
};
use alloc::{boxed::Box, vec::Vec};
use bytemuck::Zeroable;

const FEW_BUCKETS: usize = 1 << 11;
const BUCKETS: usize = 1 << 16;
const MOST_BUCKETS: usize = 1 << 18;

/// So many new words mean a corpus whose vocabulary is pushing itself out of the large cache.
const INSERTS_TO_GROW: usize = 8 * BUCKETS;

/// A hash's bits from this one up choose its bucket, and so are its address as they stand.
pub const BUCKET_SHIFT: u32 = size_of::<Bucket>().ilog2();

/// Longer words seldom come again.
const LONGEST_WORD: usize = 96;

/// The spill area is emptied once it has so many `u32`s for each bucket of a large cache.
const SPILL_PER_BUCKET: usize = 8;

#[derive(Clone, Copy, Zeroable)]
pub struct Slot {
    pub key: Key,
    pub tokens: Packed,
}

/// One line of the processor's cache. The word inserted last is first.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

pub struct Cache {
    pub has_spans: bool,
    buckets: Box<[Bucket]>,
    /// What does not fit in a slot. A long word has its ids, any spans, and then its [`quads`].
    pub(super) spill: Vec<u32>,
    inserts: usize,
}

/// A word to look up or to insert.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub bytes: &'a [u8],
    /// Where it starts in the text.
    pub start: usize,
    pub key: Key,
    /// Chooses its bucket.
    pub hash: u32,
}

impl Entry<'_> {
    #[inline]
    pub fn is_long(&self) -> bool {
        self.bytes.len() > KEY_BYTES
    }
}

impl Cache {
    /// For a tokenizer that may only ever see a few messages.
    pub fn small(has_spans: bool) -> Result<Self> {
        Self::new(has_spans, FEW_BUCKETS, 0)
    }

    /// It takes all its room at once: growing wasm's memory later would set off the host's collector.
    pub fn large(has_spans: bool) -> Result<Self> {
        Self::new(has_spans, BUCKETS, BUCKETS * (SPILL_PER_BUCKET + 1))
    }

    #[inline(never)]
    fn new(has_spans: bool, buckets: usize, spill: usize) -> Result<Self> {
        let buckets =
            bytemuck::try_zeroed_slice_box(buckets).map_err(|()| Error::out_of_memory())?;
        Ok(Self { has_spans, buckets, spill: with_room(spill)?, inserts: 0 })
    }

    pub fn is_large(&self) -> bool {
        self.buckets.len() >= BUCKETS
    }

    /// Grows, or empties the spill area, if it is time to. Both forget words, so this is done
    /// between batches.
    #[inline]
    pub fn make_room(&mut self) {
        if self.inserts > INSERTS_TO_GROW {
            self.grow();
        }
        if self.spill.len() > self.buckets.len().max(BUCKETS) * SPILL_PER_BUCKET {
            self.spill.clear();
            let slots = self.buckets.iter_mut().flat_map(|bucket| &mut bucket.0);
            slots
                .filter(|slot| slot.tokens.spilled().is_some())
                .for_each(|slot| *slot = Slot::zeroed());
        }
    }

    /// Without the memory for it, the cache stays as it is.
    #[cold]
    fn grow(&mut self) {
        self.inserts = 0;
        if self.buckets.len() == BUCKETS
            && let Ok(larger) =
                Self::new(self.has_spans, MOST_BUCKETS, MOST_BUCKETS * (SPILL_PER_BUCKET + 1))
        {
            *self = larger;
        }
    }

    #[inline(always)]
    pub(super) fn slots(&self, hash: u32) -> &[Slot; 2] {
        let offset = hash as usize & (self.buckets.len() - 1) << BUCKET_SHIFT;
        // SAFETY: there is always a bucket, and this is the offset of the last one at most.
        unsafe { &(*self.buckets.as_ptr().byte_add(offset)).0 }
    }

    /// Whether it is worth encoding and inserting a word that a batch did not find.
    #[inline]
    pub fn wants(&self, word: &Entry) -> bool {
        !word.is_long() || word.bytes.len() <= LONGEST_WORD && self.find_long(word).is_none()
    }

    /// The ids and spans of a long word.
    fn find_long(&self, word: &Entry) -> Option<(&[u32], &[u32])> {
        self.slots(word.hash).iter().filter(|slot| slot.key == word.key).find_map(|slot| {
            let (at, count) = slot.tokens.spilled()?;
            let (ids, rest) = self.spill[at..].split_at(count);
            let (spans, spelled) = rest.split_at(if self.has_spans { count } else { 0 });
            quads(word.bytes)
                .zip(spelled)
                .all(|(quad, &other)| quad == other)
                .then_some((ids, spans))
        })
    }

    /// Adds the tokens of `word`, if it is a long one and they are known.
    #[inline]
    pub fn recall_long(&self, word: &Entry, tokens: &mut Tokens) -> Result<bool> {
        let Some((ids, spans)) = word.is_long().then(|| self.find_long(word)).flatten() else {
            return Ok(false);
        };
        tokens.make_room(ids.len(), self.has_spans)?;
        let start = word.start as u32;
        tokens.ids.extend_from_slice(ids);
        tokens
            .spans
            .extend(spans.iter().map(|span| [start + (span & 0xFFFF), start + (span >> 16)]));
        Ok(true)
    }

    /// Keeps `tokens` as those of `word`.
    #[inline]
    pub fn insert(&mut self, word: &Entry, Tokens { ids, spans, .. }: &Tokens) {
        let start = word.start as u32;
        let tokens = if word.is_long() {
            let tokens = Packed::in_spill(self.spill.len(), ids.len());
            self.spill.extend_from_slice(ids);
            self.spill.extend(spans.iter().map(|span| (span[0] - start) | (span[1] - start) << 16));
            self.spill.extend(quads(word.bytes));
            tokens
        } else {
            let Some(tokens) = Packed::new(ids, spans, start, &mut self.spill) else { return };
            tokens
        };
        self.inserts += 1;
        self.put(word.hash, Slot { key: word.key, tokens });
    }

    #[inline]
    fn put(&mut self, hash: u32, slot: Slot) {
        let place = (hash >> BUCKET_SHIFT) as usize & (self.buckets.len() - 1);
        let slots = &mut self.buckets[place].0;
        *slots = [slot, slots[0]];
    }
}

/// What tells a long word from others with its key: its length, and its bytes four at a time.
fn quads(word: &[u8]) -> impl Iterator<Item = u32> {
    let whole = word.as_chunks().0.iter().chain(word.last_chunk());
    core::iter::once(word.len() as u32).chain(whole.map(|&quad| u32::from_le_bytes(quad)))
}
