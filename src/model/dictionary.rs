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
    /// Longer texts are not found.
    longest: usize,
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
        Self::of_long(&text[..len])
    }

    #[inline(never)]
    fn of_long(text: &[u8]) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write(text);
        let hash = hasher.finish();
        Self { key: [(hash | 1) << 8, 0], hash: (hash >> 32) as u32 }
    }
}

impl Dictionary {
    /// Of two ids with one text the later wins.
    pub fn new(lexicon: Lexicon) -> Self {
        Self::up_to(usize::MAX, lexicon)
    }

    /// One that finds only the texts of at most `longest` bytes.
    pub fn up_to(longest: usize, lexicon: Lexicon) -> Self {
        let mut dictionary = Self { lexicon, lines: Vec::new(), longest: 0 };
        dictionary.index_up_to(longest);
        dictionary
    }

    /// Makes it find longer texts too.
    #[inline(never)]
    pub fn index_up_to(&mut self, longest: usize) {
        if longest <= self.longest {
            return;
        }
        let ids: Vec<_> = self
            .lexicon
            .iter()
            .filter(|(text, _)| text.len() <= longest)
            .map(|(_, id)| id)
            .collect();
        (self.lines, self.longest) = (vec![Line([VACANT; 4]); ids.len() * 3 / 8 + 1], longest);
        let mut queries = Vec::new();
        for ids in ids.chunks(64) {
            queries.extend(
                ids.iter()
                    .map(|&id| Query::new(self.lexicon.text_from(id), self.lexicon.get(id).len())),
            );
            self.prefetch(&queries);
            for (&id, query) in ids.iter().zip(queries.drain(..)) {
                let (line, slot) = self.find(self.lexicon.get(id), query);
                self.lines[line].0[slot] = [query.key[0], query.key[1] | (id as u64) << ID_SHIFT];
            }
        }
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
