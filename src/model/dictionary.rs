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

impl Dictionary {
    /// Of two ids with one text the later wins.
    pub fn new(lexicon: Lexicon) -> Self {
        let lines = vec![Line([VACANT; 4]); lexicon.len() as usize * 3 / 8 + 1];
        let mut dictionary = Self { lexicon, lines };
        let mut batch = Vec::new();
        for first in (0..dictionary.lexicon.len()).step_by(64) {
            let ids = first..dictionary.lexicon.len().min(first + 64);
            batch.extend(ids.map(|id| (id, fingerprint(dictionary.lexicon.get(id)))));
            dictionary.prefetch(batch.iter().map(|(_, (_, hash))| *hash));
            for (id, ([low, high], hash)) in batch.drain(..).filter(|(_, (key, _))| *key != VACANT)
            {
                let (line, slot) = dictionary.find(dictionary.lexicon.get(id), [low, high], hash);
                dictionary.lines[line].0[slot] = [low, high | (id as u64) << ID_SHIFT];
            }
        }
        dictionary
    }

    #[inline]
    pub fn get(&self, text: &[u8]) -> Option<u32> {
        if text.len() > self.lexicon.longest {
            return None;
        }
        let (key, hash) = fingerprint(text);
        let (line, slot) = self.find(text, key, hash);
        let slot = self.lines[line].0[slot];
        (slot != VACANT).then_some((slot[1] >> ID_SHIFT) as u32)
    }

    /// Readies the look-ups of the words whose keys have these hashes.
    #[inline]
    pub fn prefetch(&self, hashes: impl Iterator<Item = u32>) {
        prefetch(hashes.map(|hash| self.lines[scale(hash, self.lines.len())].0[0][0] as u32));
    }

    /// The slot that holds `text`, or else the vacant one where it belongs.
    #[inline(always)]
    fn find(&self, text: &[u8], key: [u64; 2], hash: u32) -> (usize, usize) {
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
            line = if line + 1 == self.lines.len() { 0 } else { line + 1 };
        }
    }
}

/// What a slot holds of `text`, and its hash. For a long text that is a zero byte, which no key
/// starts with, and then more of the hash.
#[inline(always)]
fn fingerprint(text: &[u8]) -> ([u64; 2], u32) {
    if text.len() <= INLINE_BYTES {
        let key = Key::new(text, text.len());
        return (key.halves(), key.hash());
    }
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(text);
    let hash = hasher.finish();
    ([(hash | 1) << 8, 0], (hash >> 32) as u32)
}
