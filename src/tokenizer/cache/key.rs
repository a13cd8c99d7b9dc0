//! A word as two integers.

use core::ops::Range;

/// The longest word that is its own key.
pub const KEY_BYTES: usize = 16;

/// A short word's bytes, inverted, and then zeros. UTF-8 has no 0xFF, so the first zero marks the
/// length, and a zeroed slot matches no word. A long word has a zero first, its length and a hash.
#[derive(Clone, Copy, Default, Eq)]
pub struct Key(u64, u64);

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.0 ^ other.0) | (self.1 ^ other.1) == 0
    }
}

impl Key {
    /// Its high bits are well mixed.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        self.0
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .wrapping_add(self.1.wrapping_mul(0xC2B2_AE3D_27D4_EB4F))
    }
}

/// By length, ones over that many bytes.
static MASKS: [Key; KEY_BYTES + 1] = {
    let mut masks = [Key(0, 0); KEY_BYTES + 1];
    let mut len = 1;
    while len <= KEY_BYTES {
        let mask = u128::MAX >> (128 - 8 * len);
        masks[len] = Key(mask as u64, (mask >> 64) as u64);
        len += 1;
    }
    masks
};

/// A text from which 16 bytes can be read at any position.
pub struct Source<'a> {
    pub text: &'a [u8],
    /// The text's last 16 bytes, and as many to spare.
    tail: [u8; 2 * KEY_BYTES],
}

impl<'a> Source<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        let (text, mut tail) = (text.as_bytes(), [0; 2 * KEY_BYTES]);
        match text.last_chunk::<KEY_BYTES>() {
            Some(last) => tail[..KEY_BYTES].copy_from_slice(last),
            None => tail[KEY_BYTES - text.len()..KEY_BYTES].copy_from_slice(text),
        }
        Self { text, tail }
    }

    /// The key of the `len` bytes at `start`, which are at most [`KEY_BYTES`].
    #[inline(always)]
    pub fn short_key(&self, start: usize, len: usize) -> Key {
        let bytes = self.text.get(start..start + KEY_BYTES).unwrap_or_else(|| {
            &self.tail[start.wrapping_sub(self.text.len()) % KEY_BYTES..][..KEY_BYTES]
        });
        let [low, high] = bytemuck::pod_read_unaligned::<[u64; 2]>(bytes).map(u64::from_le);
        Key(!low & MASKS[len].0, !high & MASKS[len].1)
    }

    #[inline]
    pub fn key(&self, word: Range<usize>) -> Key {
        if word.len() <= KEY_BYTES {
            return self.short_key(word.start, word.len());
        }
        let starts =
            (word.start..word.end - KEY_BYTES).step_by(KEY_BYTES).chain([word.end - KEY_BYTES]);
        let hash = starts.fold(0_u64, |hash, start| {
            let part = self.short_key(start, KEY_BYTES);
            Key(part.0 ^ hash.rotate_left(29), part.1).hash()
        });
        Key((word.len() as u64) << 8, hash.rotate_left(32))
    }
}
