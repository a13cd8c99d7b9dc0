//! The tokens of words seen before, in a fixed amount of memory.
//!
//! Nearly every word of a text has come up already, so this is where encoding spends its time.
//! Short words, which are their own keys, are looked up in a [`Batch`]. Long ones are recalled
//! here, one by one.

mod batch;
mod packed;
mod passes;

use crate::{
    Tokens,
    table::key::{KEY_BYTES, Key},
};
use alloc::{boxed::Box, vec::Vec};
use bytemuck::Zeroable;
use packed::Packed;

pub use batch::Batch;

const FEW_BUCKETS: usize = 1 << 11;
const BUCKETS: usize = 1 << 16;

/// A hash's bits from this one up choose its bucket, and so are its address as they stand.
const BUCKET_SHIFT: u32 = size_of::<Bucket>().ilog2();

/// Longer words seldom come again.
const LONGEST_WORD: usize = 96;

/// The spill area is emptied once it has so many `u32`s.
const SPILL_ROOM: usize = 1 << 19;

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    key: Key,
    tokens: Packed,
}

/// One line of the processor's cache. The word learned last is first.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

pub struct Cache {
    pub has_spans: bool,
    buckets: Box<[Bucket]>,
    /// What does not fit in a slot. A long word has its ids, any spans, and then its [`quads`].
    spill: Vec<u32>,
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

impl Word<'_> {
    #[inline]
    pub fn is_long(&self) -> bool {
        self.bytes.len() > KEY_BYTES
    }
}

impl Cache {
    /// For a tokenizer that may only ever see a few messages.
    pub fn small(has_spans: bool) -> Self {
        Self { has_spans, buckets: bytemuck::zeroed_slice_box(FEW_BUCKETS), spill: Vec::new() }
    }

    /// It takes all its room at once: growing wasm's memory later would set off the host's collector.
    pub fn large(has_spans: bool) -> Self {
        let spill = Vec::with_capacity(SPILL_ROOM + SPILL_ROOM / 8);
        Self { has_spans, buckets: bytemuck::zeroed_slice_box(BUCKETS), spill }
    }

    /// Keeps `id` as the one token of `word`.
    pub fn seed(&mut self, word: &[u8], id: u32) {
        let (key, span) = (Key::new(word, word.len()), [0, word.len() as u32]);
        if word.len() <= KEY_BYTES
            && let Some(tokens) = Packed::new(&[id], &[span], 0, &mut self.spill)
        {
            self.insert(key.hash(), Slot { key, tokens });
        }
    }

    /// Empties the spill area if it is full. That forgets words, so it is done between batches.
    #[inline]
    pub fn make_room(&mut self) {
        if self.spill.len() > SPILL_ROOM {
            self.spill.clear();
            let slots = self.buckets.iter_mut().flat_map(|bucket| &mut bucket.0);
            slots
                .filter(|slot| slot.tokens.spilled().is_some())
                .for_each(|slot| *slot = Slot::zeroed());
        }
    }

    #[inline(always)]
    fn slots(&self, hash: u32) -> &[Slot; 2] {
        let offset = hash as usize & (self.buckets.len() - 1) << BUCKET_SHIFT;
        // SAFETY: there is always a bucket, and this is the offset of the last one at most.
        unsafe { &(*self.buckets.as_ptr().byte_add(offset)).0 }
    }

    /// Whether it is worth teaching a word that a batch did not find.
    #[inline]
    pub fn wants(&self, word: &Word) -> bool {
        !word.is_long() || word.bytes.len() <= LONGEST_WORD && self.find_long(word).is_none()
    }

    /// The ids and spans of a long word.
    fn find_long(&self, word: &Word) -> Option<(&[u32], &[u32])> {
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
    pub fn recall_long(&self, word: &Word, tokens: &mut Tokens) -> bool {
        let Some((ids, spans)) = word.is_long().then(|| self.find_long(word)).flatten() else {
            return false;
        };
        let start = word.start as u32;
        tokens.ids.extend_from_slice(ids);
        tokens
            .spans
            .extend(spans.iter().map(|span| [start + (span & 0xFFFF), start + (span >> 16)]));
        true
    }

    /// Keeps `tokens` as those of `word`.
    #[inline]
    pub fn remember(&mut self, word: &Word, Tokens { ids, spans, .. }: &Tokens) {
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
        self.insert(word.hash, Slot { key: word.key, tokens });
    }

    #[inline]
    fn insert(&mut self, hash: u32, slot: Slot) {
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
