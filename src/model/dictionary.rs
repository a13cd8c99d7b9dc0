//! Finds an id by its text, with one fetch from memory.

use super::lexicon::Lexicon;
use crate::{
    limits::ID_BITS,
    table::key::{Key, hash_long, prefetch, scale},
};
use alloc::vec::Vec;
use core::ops::Range;

/// A slot is the key of a text up to this long, with the id in place of the last three bytes.
const INLINE_BYTES: usize = 13;
const ID_SHIFT: u32 = 64 - ID_BITS;
const KEY_BITS: u64 = (1 << (8 * (INLINE_BYTES - 8))) - 1;
const OVERFLOW_BITS: u64 = 3 * (KEY_BITS + 1);

/// One line of the processor's cache. A text that finds its line full marks it, and goes on.
#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
struct Line([[u64; 2]; 4]);

/// Of two ids with one text the later wins.
pub struct Dictionary {
    lexicon: Lexicon,
    lines: Vec<Line>,
}

/// A text, ready to be looked up.
#[derive(Clone, Copy)]
pub struct Query {
    /// What its slot holds besides the id. For a long text that is a zero byte, which no key
    /// starts with, and then more of a hash.
    key: [u64; 2],
    hash: u32,
}

impl Query {
    /// For the `len` bytes that `text` starts with.
    #[inline(always)]
    pub fn new(text: &[u8], len: usize) -> Self {
        if len <= INLINE_BYTES {
            let key = Key::new(text, len);
            return Self { key: key.halves(), hash: key.hash() };
        }
        let hash = hash_long(&text[..len]);
        Self { key: [(hash | 1) << 8, 0], hash: (hash >> 32) as u32 }
    }

    /// The slot and bit that tell of a text like this one having gone past a line.
    #[inline(always)]
    fn overflow_mark(self) -> (usize, u64) {
        (self.hash as usize % 4, (KEY_BITS + 1) << (self.hash >> 2 & 1))
    }
}

impl Dictionary {
    pub fn new(lexicon: Lexicon) -> Self {
        let (len, mut queries) = (lexicon.len(), Vec::new());
        let mut dictionary = Self { lines: bytemuck::zeroed_vec(len as usize / 3 + 1), lexicon };
        for first in (0..len).step_by(64) {
            dictionary.insert_all(first..len.min(first + 64), &mut queries);
        }
        dictionary
    }

    #[inline(never)]
    fn insert_all(&mut self, ids: Range<u32>, queries: &mut Vec<Query>) {
        let query = |id| Query::new(self.lexicon.text_from(id), self.lexicon.get(id).len());
        queries.extend(ids.clone().map(query));
        self.prefetch(queries);
        for (id, query) in ids.zip(queries.drain(..)) {
            if !self.lexicon.get(id).is_empty() {
                self.insert(id, query);
            }
        }
    }

    pub fn get(&self, text: &[u8]) -> Option<u32> {
        self.answer(text, Query::new(text, text.len())).filter(|_| !matches!(text, [] | [0xFF]))
    }

    /// Readies the answers to `queries`.
    pub fn prefetch(&self, queries: &[Query]) {
        let home = |query: &Query| &self.lines[scale(query.hash, self.lines.len())];
        prefetch(queries.iter().map(|query| home(query).0[0][0] as u32));
    }

    #[inline]
    pub fn answer(&self, text: &[u8], query: Query) -> Option<u32> {
        let mut at = scale(query.hash, self.lines.len());
        loop {
            let line = &self.lines[at];
            if let Some(slot) = self.find(line, text, query) {
                return Some((line.0[slot][1] >> ID_SHIFT) as u32);
            }
            let (slot, bit) = query.overflow_mark();
            if line.0[slot][1] & bit == 0 {
                return None;
            }
            at = self.after(at);
        }
    }

    #[inline]
    fn insert(&mut self, id: u32, query: Query) {
        let mut at = scale(query.hash, self.lines.len());
        loop {
            let same = self.find(&self.lines[at], self.lexicon.get(id), query);
            let slots = &mut self.lines[at].0;
            let slot = same.unwrap_or(slots.iter().filter(|slot| slot[0] != 0).count());
            if let Some(slot) = slots.get_mut(slot) {
                *slot = [
                    query.key[0],
                    query.key[1] | slot[1] & OVERFLOW_BITS | (id as u64) << ID_SHIFT,
                ];
                return;
            }
            let (slot, bit) = query.overflow_mark();
            slots[slot][1] |= bit;
            at = self.after(at);
        }
    }

    #[inline(always)]
    fn after(&self, line: usize) -> usize {
        if line + 1 == self.lines.len() { 0 } else { line + 1 }
    }

    #[inline(always)]
    fn find(&self, Line(slots): &Line, text: &[u8], query: Query) -> Option<usize> {
        // All four are compared at once, as which one it will be cannot be predicted.
        let is_like = |slot: usize| u32::from(slots[slot][0] == query.key[0]) << slot;
        let mut likely = is_like(0) | is_like(1) | is_like(2) | is_like(3);
        while likely != 0 {
            let slot = likely.trailing_zeros() as usize % 4;
            let high = slots[slot][1];
            let is_same = || {
                text.len() <= INLINE_BYTES || self.lexicon.get((high >> ID_SHIFT) as u32) == text
            };
            if high & KEY_BITS == query.key[1] && is_same() {
                return Some(slot);
            }
            likely &= likely - 1;
        }
        None
    }
}
