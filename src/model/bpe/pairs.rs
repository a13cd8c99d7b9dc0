//! Which pairs of tokens merge, and in what order.

use crate::{limits::ID_BITS, spec::Merge};
use alloc::{vec, vec::Vec};

/// The rank of a pair that does not merge. It leaves room for a position in the low bits of a
/// `u32`, and is above the number of merges that fit in a file.
pub const NEVER: u32 = u32::MAX >> 6;

/// What a pair becomes. The lowest rank merges first.
#[derive(Clone, Copy)]
pub struct Merged {
    pub rank: u32,
    pub id: u32,
}

pub const UNMERGED: Merged = Merged { rank: NEVER, id: 0 };

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    /// Left, right and result, from the high bits down.
    ids: u64,
    rank: u32,
}

/// An open-addressed table, behind a filter. Most pairs do not merge, and the filter is small
/// enough to say so from the processor's cache.
pub struct Pairs {
    filter: Vec<u32>,
    slots: Vec<Slot>,
}

impl Pairs {
    /// A table with room for `count` merges and no more.
    pub fn with_capacity(count: usize) -> Self {
        let vacant = Slot { ids: u64::MAX, rank: NEVER };
        Self { filter: vec![0; count / 3 + 1], slots: vec![vacant; count + count * 2 / 3 + 1] }
    }

    /// Adds a merge, in place of any other of the same pair.
    pub fn insert(&mut self, Merge { left, right, result }: Merge, rank: u32) {
        let key = key(left, right);
        let (word, bits) = self.filter_bits(key);
        self.filter[word] |= bits;
        let at = self.find(key);
        self.slots[at] = Slot { ids: key << ID_BITS | result as u64, rank };
    }

    #[inline]
    pub fn get(&self, left: u32, right: u32) -> Merged {
        let key = key(left, right);
        let (word, bits) = self.filter_bits(key);
        if self.filter[word] & bits != bits {
            return UNMERGED;
        }
        let Slot { ids, rank } = self.slots[self.find(key)];
        Merged { rank, id: ids as u32 & ((1 << ID_BITS) - 1) }
    }

    /// Each merge and its rank, in no order.
    pub fn iter(&self) -> impl Iterator<Item = Merge> {
        self.slots.iter().filter(|slot| slot.rank != NEVER).map(|slot| {
            let [left, right, result] = [2, 1, 0]
                .map(|place| (slot.ids >> (place * ID_BITS)) as u32 & ((1 << ID_BITS) - 1));
            Merge { left, right, result }
        })
    }

    /// The slot that holds `key`, or else the vacant one where it belongs.
    #[inline]
    fn find(&self, key: u64) -> usize {
        let mut at = scale(hash(key), self.slots.len());
        while self.slots[at].ids >> ID_BITS != key && self.slots[at].rank != NEVER {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    #[inline]
    fn filter_bits(&self, key: u64) -> (usize, u32) {
        let hash = hash(key);
        (scale(hash, self.filter.len()), 1 << (hash >> 32 & 31) | 1 << (hash >> 37 & 31))
    }
}

#[inline]
fn key(left: u32, right: u32) -> u64 {
    (left as u64) << ID_BITS | right as u64
}

#[inline]
fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Maps a hash into `0..len` without a division.
#[inline]
fn scale(hash: u64, len: usize) -> usize {
    (((hash >> 32) * len as u64) >> 32) as usize
}
