//! From byte offsets, which the core gives, to the UTF-16 offsets that index a JavaScript string.

use alloc::vec::Vec;
use subword::{Result, reserve::Reserve};
use wide::i8x16;

const BLOCK: usize = 32;

/// Counts the UTF-16 units before any byte of a text in constant time, with one popcount.
#[derive(Default)]
pub struct Utf16Index {
    /// None if the text is ASCII, where the two offsets are the same.
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Block {
    units_before: u32,
    /// A bit for each character's first byte, and for the second too if it is a surrogate pair.
    units: u32,
}

impl Utf16Index {
    /// Indexes `text`, in place of the last one.
    pub fn build(&mut self, text: &str) -> Result<()> {
        self.blocks.clear();
        if text.is_ascii() {
            return Ok(());
        }
        self.blocks.make_room(text.len() / BLOCK + 1)?;
        let (whole, rest) = text.as_bytes().as_chunks::<BLOCK>();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        let (mut units_before, mut carry) = (0, 0);
        self.blocks.extend(whole.iter().chain([&last]).map(|bytes| {
            let (firsts, astral) = classify(bytes);
            let block = Block { units_before, units: firsts | astral << 1 | carry };
            units_before += block.units.count_ones();
            carry = astral >> (BLOCK - 1);
            block
        }));
        Ok(())
    }

    /// The UTF-16 offset of the character at byte `at`.
    #[inline]
    pub fn offset(&self, at: u32) -> u32 {
        match self.blocks.get(at as usize / BLOCK) {
            Some(block) => {
                let earlier = (1 << (at as usize % BLOCK)) - 1;
                block.units_before + (block.units & earlier).count_ones()
            }
            None => at,
        }
    }

    /// Converts `offsets` in place. Before and after, they count from byte `origin` of the text.
    pub fn convert(&self, offsets: &mut [u32], origin: u32) {
        if !self.blocks.is_empty() {
            let origin_units = self.offset(origin);
            offsets.iter_mut().for_each(|at| *at = self.offset(origin + *at) - origin_units);
        }
    }
}

/// A bit for each byte that starts a character, and one for each that starts four bytes.
#[inline]
fn classify(bytes: &[u8; BLOCK]) -> (u32, u32) {
    let (mut firsts, mut astral) = (0, 0);
    for (half, bytes) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let bytes = i8x16::from_array(bytes.map(u8::cast_signed));
        let four_bytes = i8x16::splat(0xF0_u8.cast_signed());
        firsts |= bytes.simd_gt(i8x16::splat(0xBF_u8.cast_signed())).to_bitmask() << (16 * half);
        astral |= (bytes & four_bytes).simd_eq(four_bytes).to_bitmask() << (16 * half);
    }
    (firsts, astral)
}
