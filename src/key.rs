//! A word as 16 bytes, which hash and compare without a loop.

use bytemuck::{Zeroable, cast, pod_read_unaligned};
use wide::u8x16;

/// The longest word that is its own key.
pub const KEY_BYTES: usize = 16;

/// A word's bytes, inverted, and then zeros. UTF-8 has no 0xFF, so the first zero marks the
/// length, and zeroed memory matches no word.
///
/// A longer word keeps only its bytes 1 to 15, after a zero, and so shares its key with others.
#[derive(Clone, Copy, Zeroable)]
pub struct Key(u8x16);

/// By length, the bytes that a key keeps.
static MASKS: [u8x16; KEY_BYTES + 2] = {
    let mut masks = [u8x16::from_array((u128::MAX << 8).to_le_bytes()); KEY_BYTES + 2];
    let mut len = 0;
    while len <= KEY_BYTES {
        masks[len] = u8x16::from_array((!u128::MAX.unbounded_shl(8 * len as u32)).to_le_bytes());
        len += 1;
    }
    masks
};

impl Key {
    /// The key of a word of `len` bytes that `window` starts with.
    #[inline(always)]
    pub fn in_window(window: &[u8; KEY_BYTES], len: usize) -> Self {
        Self(!u8x16::from_array(*window) & MASKS[len.min(KEY_BYTES + 1)])
    }

    /// The key of the `len` bytes at `start`, which may be near the end of `text`.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize, len: usize) -> Self {
        let Some(last) = text.len().checked_sub(KEY_BYTES) else {
            return Self::new(&text[start..], len);
        };
        let from = start.min(last);
        let places = u8x16::from_array(core::array::from_fn(|at| at as u8))
            + u8x16::splat((start - from) as u8);
        let window =
            pod_read_unaligned::<u8x16>(&text[from..from + KEY_BYTES]).shuffle_zeroing(places);
        Self::in_window(window.as_array(), len)
    }

    /// The key of the `len` bytes that `text` starts with.
    #[inline]
    pub fn new(text: &[u8], len: usize) -> Self {
        match text.first_chunk() {
            Some(window) => Self::in_window(window, len),
            None => Self::in_window(&padded(text), len),
        }
    }

    /// For a long word, a key that equals no word's: it starts with two zeros.
    #[inline]
    pub fn unmatchable(self) -> Self {
        Self(self.0 & !MASKS[2])
    }

    /// Its low and high eight bytes.
    #[inline(always)]
    pub fn halves(self) -> [u64; 2] {
        cast::<_, [u64; 2]>(self.0).map(u64::from_le)
    }

    /// Its high bits are the best mixed.
    #[inline(always)]
    pub fn hash(self) -> u32 {
        let [low, high] = self.halves();
        (low.wrapping_add(high.wrapping_mul(0x2545_F491)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32)
            as u32
    }
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// Fewer than 16 bytes and then zeros, from two reads that overlap: a short copy is slow in wasm.
#[inline]
fn padded(text: &[u8]) -> [u8; KEY_BYTES] {
    let len = text.len();
    let word = |at: usize| u64::from_le(pod_read_unaligned(&text[at..at + 8]));
    let half = |at: usize| u32::from_le(pod_read_unaligned(&text[at..at + 4])) as u64;
    let byte = |at: usize| (text[at] as u64) << (8 * at);
    let [low, high] = match len {
        0 => [0, 0],
        1..4 => [byte(0) | byte(len / 2) | byte(len - 1), 0],
        4..=8 => [half(0) | half(len - 4) << (8 * (len - 4)), 0],
        _ => [word(0), word(len - 8) >> (8 * (KEY_BYTES - len))],
    };
    cast([low.to_le(), high.to_le()])
}

/// Maps a hash into `0..len` without a division.
#[inline(always)]
pub fn scale(hash: u32, len: usize) -> usize {
    ((hash as u64 * len as u64) >> 32) as usize
}

/// Starts to fetch the memory that `loads` read, all at once.
///
/// A load that misses the processor's caches takes as long as a thousand instructions, but dozens
/// of them can overlap if nothing waits on them. Wasm has no instruction for prefetching.
#[inline(always)]
pub fn prefetch(loads: impl Iterator<Item = u32>) {
    core::hint::black_box(loads.fold(0, |all, loaded| all ^ loaded));
}
