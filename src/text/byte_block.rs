//! Asking the same of 64 bytes at once. Each answer has a bit per byte, the first byte lowest.

use wide::u8x64;

/// The 64 bytes from some place in a text, or as many as are left.
#[derive(Clone, Copy)]
pub struct Block {
    pub bytes: u8x64,
    /// How many of them come before that place: reading those again is cheaper than padding.
    early: u32,
}

impl Block {
    #[inline(always)]
    pub fn new(text: &[u8], at: usize) -> Self {
        let end = text.len().min(at + 64);
        let bytes = text[..end].last_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 64];
            padded[64 - end..].copy_from_slice(&text[..end]);
            padded
        });
        Self { bytes: u8x64::from_array(bytes), early: (at + 64 - end) as u32 }
    }

    /// The top bit of each lane.
    #[inline(always)]
    pub fn mask(self, lanes: u8x64) -> u64 {
        lanes.to_bitmask().unbounded_shr(self.early)
    }

    #[inline(always)]
    pub fn lanes_of(self, byte: u8) -> u8x64 {
        self.bytes.simd_eq(u8x64::splat(byte))
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.mask(self.lanes_of(byte))
    }

    /// For a range of under 128 values. This takes a third of the work of an unsigned comparison.
    #[inline(always)]
    pub fn between(self, low: u8, high: u8) -> u64 {
        let last_is_highest = self.bytes + u8x64::splat(u8::MAX - high);
        self.mask(last_is_highest.saturating_sub(u8x64::splat(0x7F - (high - low))))
    }

    /// With capitals as small letters, and other bytes garbled into no letter.
    #[inline(always)]
    pub fn lower_cased(self) -> Self {
        Self { bytes: self.bytes | u8x64::splat(0x20), ..self }
    }
}
