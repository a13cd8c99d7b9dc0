//! Looking for any of a set of bytes, 64 at a time.

use super::{byte_block::Block, unicode::CharSet};
use wide::{u8x16, u8x64};

/// A set of bytes, as a grid: the low half of a byte picks the row, and the high half the bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByteSet {
    /// For ASCII, and for the rest.
    rows: [[u8; 16]; 2],
}

/// Which of 64 bytes are in a set, the first byte lowest.
#[derive(Clone, Copy, Default)]
pub struct Hits {
    pub all: u64,
    pub not_ascii: u64,
}

impl ByteSet {
    /// The bytes that are `wanted`, of those that can start a character.
    #[inline(never)]
    pub fn of_first_bytes(wanted: &dyn Fn(u8) -> bool) -> Self {
        let mut set = Self::default();
        for byte in (0..0x80).chain(0xC2..=0xF4).filter(|&byte| wanted(byte)) {
            set.rows[usize::from(byte >> 7)][usize::from(byte & 15)] |= 1 << (byte >> 4 & 7);
        }
        set
    }

    /// The bytes that the members of `set` start with.
    #[inline(never)]
    pub fn of_set(set: &CharSet) -> Self {
        let mut is_first = [false; 256];
        for range in set.ranges() {
            is_first[first_byte(range.start)..=first_byte(range.end - 1)].fill(true);
        }
        Self::of_first_bytes(&|byte| is_first[usize::from(byte)])
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.rows[usize::from(byte >> 7)][usize::from(byte & 15)] >> (byte >> 4 & 7) & 1 != 0
    }

    #[inline]
    pub fn has_ascii(&self) -> bool {
        self.rows[0] != [0; 16]
    }

    /// Where the members are in `bytes`, from `from` on.
    #[inline]
    pub fn positions<'a>(&'a self, bytes: &'a [u8], from: usize) -> impl Iterator<Item = usize> {
        let (mut next_block, mut hits) = (from, 0u64);
        core::iter::from_fn(move || {
            while hits == 0 {
                if next_block >= bytes.len() {
                    return None;
                }
                hits = self.hits(bytes, next_block).all;
                next_block += 64;
            }
            let at = next_block - 64 + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            Some(at)
        })
    }

    /// The members among the 64 bytes from `at`, or as many as are left.
    pub fn hits(&self, bytes: &[u8], at: usize) -> Hits {
        let block = Block::new(bytes, at);
        let lanes: [u8x16; 4] = bytemuck::cast(block.bytes);
        let members: u8x64 = bytemuck::cast(lanes.map(|lane| self.members(lane)));
        let all = block.mask(members);
        Hits { all, not_ascii: all & block.mask(block.bytes) }
    }

    /// All ones for each byte that is a member.
    #[inline(always)]
    fn members(&self, lane: u8x16) -> u8x16 {
        const BITS: u8x16 =
            u8x16::from_array([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        // With its top bit set an index picks nothing, so each byte reads just one of the halves.
        let index = lane & u8x16::splat(0x8F);
        let row = u8x16::from_array(self.rows[0]).shuffle_zeroing(index)
            | u8x16::from_array(self.rows[1]).shuffle_zeroing(index ^ u8x16::splat(0x80));
        let bit = BITS.shuffle(lane >> 4);
        (row & bit).simd_eq(bit)
    }
}

/// The first byte of a code point in UTF-8.
fn first_byte(code: u32) -> usize {
    (match code {
        ..0x80 => code,
        0x80..0x800 => 0xC0 | code >> 6,
        0x800..0x10000 => 0xE0 | code >> 12,
        _ => 0xF0 | code >> 18,
    }) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn finds_what_a_plain_search_finds_at_every_alignment() {
        let mut random = fastrand::Rng::with_seed(1);
        let wanted = |byte: u8| byte % 3 == 1 && !(0x80..0xC2).contains(&byte) && byte <= 0xF4;
        let set = ByteSet::of_first_bytes(&wanted);
        for len in 0..150 {
            let bytes: Vec<u8> = (0..len).map(|_| random.u8(..)).collect();
            for from in 0..=len {
                assert!(set.positions(&bytes, from).eq((from..len).filter(|&i| wanted(bytes[i]))));
            }
        }
    }
}
