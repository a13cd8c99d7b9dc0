//! Looking for any of a set of bytes, 16 at a time.

use wide::u8x16;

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

    /// The first byte of `c` alone.
    #[inline(never)]
    pub fn of_first_byte(c: char) -> Self {
        Self::of_first_bytes(&|byte| byte == first_byte(c))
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
        let mut hits = Hits::default();
        let mut add = |found: Hits, skip: usize, place: usize| {
            hits.all |= found.all >> skip << place;
            hits.not_ascii |= found.not_ascii >> skip << place;
        };
        if let Some(block) = bytes[at..].first_chunk::<64>() {
            for (i, lane) in block.as_chunks().0.iter().enumerate() {
                add(self.lane_hits(lane), 0, i * 16);
            }
            return hits;
        }
        let (lanes, rest) = bytes[at..].as_chunks();
        for (i, lane) in lanes.iter().enumerate() {
            add(self.lane_hits(lane), 0, i * 16);
        }
        if let Some(last) = bytes.last_chunk() {
            // Reading some bytes again is cheaper than padding the rest.
            add(self.lane_hits(last), 16 - rest.len(), lanes.len() * 16);
        } else {
            for (i, &byte) in rest.iter().enumerate() {
                let all = u64::from(self.contains(byte));
                add(Hits { all, not_ascii: all & u64::from(byte >> 7) }, 0, i);
            }
        }
        hits
    }

    #[inline(always)]
    fn lane_hits(&self, lane: &[u8; 16]) -> Hits {
        const BITS: u8x16 =
            u8x16::from_array([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let lane = u8x16::from_array(*lane);
        // With its top bit set an index picks nothing, so each byte reads just one of the halves.
        let index = lane & u8x16::splat(0x8F);
        let row = u8x16::from_array(self.rows[0]).shuffle_zeroing(index)
            | u8x16::from_array(self.rows[1]).shuffle_zeroing(index ^ u8x16::splat(0x80));
        let bit = BITS.shuffle(lane >> 4);
        let all = u64::from((row & bit).simd_eq(bit).to_bitmask());
        Hits { all, not_ascii: all & u64::from(lane.to_bitmask()) }
    }
}

/// The first byte of `c` in UTF-8.
pub fn first_byte(c: char) -> u8 {
    c.encode_utf8(&mut [0; 4]).as_bytes()[0]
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
