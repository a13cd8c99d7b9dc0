//! Finds an id by its text, with one fetch from memory.

use super::Lexicon;
use crate::{
    key::{Key, prefetch, scale},
    limits::ID_BITS,
};
use alloc::{vec, vec::Vec};
use core::hash::{BuildHasher, Hasher};
use foldhash::fast::FixedState;

/// A slot is the key of a text up to this long, with the id in place of the last three bytes.
const INLINE_BYTES: usize = 13;
const ID_SHIFT: u32 = 64 - ID_BITS;
const VACANT: [u64; 2] = [0; 2];

/// One line of the processor's cache. A text that finds its line full goes on to the next.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([[u64; 2]; 4]);

pub struct Dictionary {
    pub lexicon: Lexicon,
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
        let mut hasher = FixedState::default().build_hasher();
        hasher.write(&text[..len]);
        let hash = hasher.finish();
        Self { key: [(hash | 1) << 8, 0], hash: (hash >> 32) as u32 }
    }
}

impl Dictionary {
    /// Of two ids with one text the later wins.
    pub fn new(lexicon: Lexicon) -> Self {
        let lines = vec![Line([VACANT; 4]); lexicon.len() as usize * 3 / 8 + 1];
        let mut dictionary = Self { lexicon, lines };
        let mut queries = Vec::new();
        for first in (0..dictionary.lexicon.len()).step_by(64) {
            let lexicon = &dictionary.lexicon;
            let ids = first..lexicon.len().min(first + 64);
            queries.extend(
                ids.clone().map(|id| Query::new(lexicon.text_from(id), lexicon.get(id).len())),
            );
            dictionary.prefetch(&queries);
            for (id, query) in ids.zip(queries.drain(..)).filter(|(_, query)| query.key != VACANT) {
                let (line, slot) = dictionary.find(dictionary.lexicon.get(id), query);
                dictionary.lines[line].0[slot] =
                    [query.key[0], query.key[1] | (id as u64) << ID_SHIFT];
            }
        }
        dictionary
    }

    pub fn get(&self, text: &[u8]) -> Option<u32> {
        self.answer(text, Query::new(text, text.len()))
    }

    /// Readies the answers to `queries`.
    pub fn prefetch(&self, queries: &[Query]) {
        prefetch(queries.iter().map(|query| {
            let home = scale(query.hash, self.lines.len());
            (self.lines[home].0[0][0] ^ self.lines[self.after(home)].0[0][0]) as u32
        }));
    }

    #[inline]
    pub fn answer(&self, text: &[u8], query: Query) -> Option<u32> {
        let (line, slot) = self.find(text, query);
        let slot = self.lines[line].0[slot];
        (slot[0] != 0).then_some((slot[1] >> ID_SHIFT) as u32)
    }

    #[inline(always)]
    fn after(&self, line: usize) -> usize {
        if line + 1 == self.lines.len() { 0 } else { line + 1 }
    }

    /// The slot that holds `text`, or else the vacant one where it belongs.
    #[inline(always)]
    fn find(&self, text: &[u8], Query { key, hash }: Query) -> (usize, usize) {
        let mut line = scale(hash, self.lines.len());
        loop {
            let slots = &self.lines[line].0;
            // All four are compared at once, as which one it will be cannot be predicted.
            let may_stop =
                |slot: usize| u32::from((slots[slot][0] == key[0]) | (slots[slot][0] == 0)) << slot;
            let mut stops = may_stop(0) | may_stop(1) | may_stop(2) | may_stop(3);
            while stops != 0 {
                let slot = stops.trailing_zeros() as usize % 4;
                let [low, high] = slots[slot];
                let is_same = || {
                    text.len() <= INLINE_BYTES
                        || self.lexicon.get((high >> ID_SHIFT) as u32) == text
                };
                if low == 0 || high << ID_BITS == key[1] << ID_BITS && is_same() {
                    return (line, slot);
                }
                stops &= stops - 1;
            }
            line = self.after(line);
        }
    }
}
