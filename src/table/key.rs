//! A word as 16 bytes, which hash and compare without a loop.

use bytemuck::{Zeroable, cast, pod_read_unaligned};
use core::{
    hash::{BuildHasher, Hasher},
    hint::select_unpredictable,
};
use foldhash::fast::FixedState;
use wide::{i16x8, u8x16, u32x4, u64x2};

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

    #[inline(always)]
    pub fn hash(self) -> u32 {
        mix(u32x4::splat(self.weighed().reduce_add())).as_array()[0]
    }

    /// The [`hash`](Self::hash) of each, for about the price of one.
    #[inline(always)]
    pub fn hash_four(keys: [Self; 4]) -> [u32; 4] {
        mix(sum_each(keys.map(Self::weighed))).to_array()
    }

    /// A bit for each of `keys` that equals its counterpart.
    #[inline(always)]
    pub fn match_four(keys: &[Self; 4], others: [Self; 4]) -> u32 {
        let equal =
            |at: usize| cast::<_, u32x4>(keys[at].0).simd_eq(cast::<_, u32x4>(others[at].0));
        let all_equal = u32x4::splat(u32::MAX.wrapping_mul(4));
        sum_each(core::array::from_fn(equal)).simd_eq(all_equal).to_bitmask()
    }

    /// Each two bytes times a weight of their own, partly summed.
    #[inline(always)]
    fn weighed(self) -> u32x4 {
        const WEIGHTS: [i16; 8] = [32749, -28657, 25013, -30011, 21179, -23887, 27061, -19421];
        cast(cast::<_, i16x8>(self.0).dot(i16x8::from_array(WEIGHTS)))
    }
}

/// Spreads each bit over its whole lane.
#[inline(always)]
fn mix(sums: u32x4) -> u32x4 {
    let product = sums * u32x4::splat(0x9E37_79B1);
    product ^ product >> 16
}

/// The sum of the lanes of each.
#[inline(always)]
fn sum_each([a, b, c, d]: [u32x4; 4]) -> u32x4 {
    let halve = |a: u32x4, b| cast::<_, u64x2>(a.interleave_low(b) + a.interleave_high(b));
    let (ab, cd) = (halve(a, b), halve(c, d));
    cast::<_, u32x4>(ab.interleave_low(cd)) + cast::<_, u32x4>(ab.interleave_high(cd))
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// A text from any place of which 16 bytes can be read, even near its end.
pub struct Windows<'a> {
    text: &'a [u8],
    /// Its last 16 bytes, or all of them, and then zeros.
    tail: [[u8; KEY_BYTES]; 2],
    tail_start: usize,
}

impl<'a> Windows<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8]) -> Self {
        let last = text.last_chunk().copied().unwrap_or_else(|| padded(text));
        Self { text, tail: [last, [0; _]], tail_start: text.len().saturating_sub(KEY_BYTES) }
    }

    /// # Safety
    /// `start` must be at most the length of the text.
    #[inline(always)]
    pub unsafe fn at(&self, start: usize) -> &[u8; KEY_BYTES] {
        let in_tail = self.tail.as_ptr().cast::<u8>().wrapping_sub(self.tail_start);
        let base = select_unpredictable(start < self.tail_start, self.text.as_ptr(), in_tail);
        // SAFETY: before the tail the text has 16 more bytes, and `start` is at most 16 into the tail.
        unsafe { &*base.wrapping_add(start).cast() }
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

/// The hash of a text that is too long to be its own key.
#[inline(never)]
pub fn hash_long(text: &[u8]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(text);
    hasher.finish()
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

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    /// Every length up to 20, with NULs and with high bytes, each followed by more text or by none.
    fn words() -> Vec<Vec<u8>> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |len| (0..len).map(|_| [0, 1, b'a', 0xF4][random.usize(..4)]).collect();
        (1..=20).flat_map(|len| [len; 12]).map(&mut word).collect()
    }

    #[test]
    fn short_words_have_one_key_exactly_if_they_are_equal() {
        let words: Vec<_> = words().into_iter().filter(|word| word.len() <= KEY_BYTES).collect();
        for word in &words {
            let in_text = Key::new(&[word, &b"and sixteen more bytes"[..]].concat(), word.len());
            assert!(in_text != Key::zeroed());
            for other in &words {
                assert_eq!(in_text == Key::new(other, other.len()), word == other);
            }
        }
    }

    #[test]
    fn the_key_of_a_long_word_is_no_short_word_s() {
        let keys: Vec<_> =
            words().iter().map(|word| (word.len(), Key::new(word, word.len()))).collect();
        for &(_, long) in keys.iter().filter(|(len, _)| *len > KEY_BYTES) {
            assert!(keys.iter().all(|&(len, key)| len > KEY_BYTES || key != long));
            assert!(keys.iter().all(|&(_, key)| key != long.unmatchable()));
        }
    }

    #[test]
    fn four_at_once_agree_with_one_at_a_time() {
        let keys: Vec<_> = words().iter().map(|word| Key::new(word, word.len())).collect();
        for &[a, b, c, d] in keys.as_chunks().0 {
            let (four, others) = ([a, b, c, d], [a, c, c, b]);
            assert_eq!(Key::hash_four(four), four.map(Key::hash));
            let wanted = (0..4).map(|at| u32::from(four[at] == others[at]) << at).sum::<u32>();
            assert_eq!(Key::match_four(&four, others), wanted);
        }
    }

    #[test]
    fn a_window_past_the_end_of_the_text_has_zeros() {
        for len in 0..40 {
            let text: Vec<u8> = (1..=len).collect();
            let (windows, padded) = (Windows::new(&text), [&text[..], &[0; KEY_BYTES]].concat());
            for start in 0..=text.len() {
                // SAFETY: `start` is at most the length of the text.
                assert_eq!(unsafe { windows.at(start) }[..], padded[start..][..KEY_BYTES]);
            }
        }
    }
}
