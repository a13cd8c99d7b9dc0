//! Which pairs of tokens merge, and in what order.

use crate::{
    Result,
    limits::ID_MASK,
    reserve::filled,
    spec::Merge,
    table::key::{prefetch, scale},
};
use alloc::vec::Vec;
use wide::u32x4;

/// The rank of a pair that does not merge. It leaves room for a position in the low bits of a
/// `u32`, and is above the number of merges that fit in a file.
pub const NEVER: u32 = u32::MAX >> 6;

/// No token has this id, so it merges with nothing.
pub const NO_ID: u32 = ID_MASK;

/// What a pair becomes. The lowest rank merges first.
#[derive(Clone, Copy)]
pub struct Merged {
    pub rank: u32,
    pub id: u32,
}

pub const UNMERGED: Merged = Merged { rank: NEVER, id: 0 };

/// Four merges in one line of the processor's cache, laid out to be compared at once.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line {
    lefts: u32x4,
    rights: u32x4,
    ranks: [u32; 4],
    /// Above the first id, a bit for each kind of pair that found the line full and went on.
    results: [u32; 4],
}

const VACANT: u32 = u32::MAX;

/// A hash table behind a filter. Most pairs do not merge, and the filter is small enough to say so
/// from the processor's cache.
pub struct Pairs {
    filter: Vec<u32>,
    lines: Vec<Line>,
}

impl Pairs {
    /// `rank` takes a merge's index and result. Of two merges of one pair the later wins.
    #[inline(never)]
    pub fn new(merges: &[Merge], rank: &dyn Fn(u32, u32) -> u32) -> Result<Self> {
        let none = u32x4::splat(VACANT);
        let vacant = Line { lefts: none, rights: none, ranks: [NEVER; 4], results: [0; 4] };
        let filter = filled(0, merges.len() / 3 + 1)?;
        let lines = filled(vacant, merges.len() * 3 / 8 + 1)?;
        let mut pairs = Self { filter, lines };
        for (batch, first) in merges.chunks(64).zip((0..).step_by(64)) {
            pairs.insert_all(batch, first, rank);
        }
        Ok(pairs)
    }

    #[inline(never)]
    fn insert_all(&mut self, merges: &[Merge], first: u32, rank: &dyn Fn(u32, u32) -> u32) {
        self.prefetch(merges.iter().map(|merge| [merge.left, merge.right]));
        for (&merge, index) in merges.iter().zip(first..) {
            self.insert(merge, rank(index, merge.result));
        }
    }

    fn insert(&mut self, Merge { left, right, result }: Merge, rank: u32) {
        let hash = hash(left, right);
        let word = scale(hash, self.filter.len());
        self.filter[word] |= 1_u32.wrapping_shl(hash) | 1_u32.wrapping_shl(hash >> 5);
        let mut at = self.home(hash);
        loop {
            let line = &mut self.lines[at];
            let slot = (line.matches(left, right) | line.matches(VACANT, VACANT)).trailing_zeros()
                as usize;
            if slot < 4 {
                (line.lefts.as_mut_array()[slot], line.rights.as_mut_array()[slot]) = (left, right);
                (line.ranks[slot], line.results[slot]) =
                    (rank, line.results[slot] & !NO_ID | result);
                return;
            }
            line.results[0] |= overflow_bit(left, right);
            at = self.after(at);
        }
    }

    #[inline]
    pub fn get(&self, left: u32, right: u32) -> Merged {
        if self.may_merge(left, right) { self.find(left, right) } else { UNMERGED }
    }

    /// The first half of a look-up, which says yes to a few pairs too many.
    #[inline(always)]
    pub fn may_merge(&self, left: u32, right: u32) -> bool {
        let hash = hash(left, right);
        let word = self.filter[scale(hash, self.filter.len())];
        word.wrapping_shr(hash) & word.wrapping_shr(hash >> 5) & 1 != 0
    }

    /// The second half.
    #[inline(always)]
    pub fn find(&self, left: u32, right: u32) -> Merged {
        let mut at = self.home(hash(left, right));
        loop {
            let line = &self.lines[at];
            let matches = line.matches(left, right);
            if matches != 0 {
                let slot = matches.trailing_zeros() as usize % 4;
                return Merged { rank: line.ranks[slot], id: line.results[slot] & NO_ID };
            }
            if line.results[0] & overflow_bit(left, right) == 0 {
                return UNMERGED;
            }
            at = self.after(at);
        }
    }

    /// Starts to fetch what [`find`](Self::find) will read for each pair.
    #[inline(always)]
    pub fn prefetch(&self, pairs: impl Iterator<Item = [u32; 2]>) {
        prefetch(pairs.map(|[left, right]| self.lines[self.home(hash(left, right))].ranks[0]));
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        scale(hash, self.lines.len())
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.lines.len() { 0 } else { at + 1 }
    }
}

impl Line {
    #[inline(always)]
    fn matches(&self, left: u32, right: u32) -> u32 {
        (self.lefts.simd_eq(u32x4::splat(left)) & self.rights.simd_eq(u32x4::splat(right)))
            .to_bitmask()
    }
}

#[inline(always)]
fn hash(left: u32, right: u32) -> u32 {
    left.wrapping_mul(0x9E37_79B1) ^ right.wrapping_mul(0x85EB_CA6B)
}

#[inline(always)]
fn overflow_bit(left: u32, right: u32) -> u32 {
    1 << 24 << ((left ^ right) % 8)
}
