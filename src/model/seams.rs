//! Where a long word can be cut without changing its tokens.
//!
//! If no token has the character `a` and then `b` in it, no token ever crosses from an `a` to a
//! `b`, and the two sides can be encoded apart. A *seam* is such a pair that some token does have.
//! The pieces between the other pairs are short and common, so the cache has them.

use super::lexicon::Lexicon;
use crate::{
    Words,
    text::utf8::{char_len, is_continuation},
};
use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;
use wide::u8x64;

const CHAR_PAIR_BITS: u32 = 20;

/// By the two bytes around a position: some seam may be there...
const JOINED: u8 = 1;
/// ...or that depends on the whole characters.
const ASK_CHARS: u8 = 2;

/// The seams of a vocabulary. It may hold a few false ones, which only lose a cut.
pub struct Seams {
    byte_pairs: Box<[[u8; 256]; 256]>,
    /// A bit for the hash of each pair of characters.
    char_pairs: Vec<u32>,
}

impl Seams {
    /// More than it takes, with a step's lexicon.
    pub const BYTES: usize = 1 << 20;

    /// No seams yet, but for inside characters and wherever `keeps_together` says.
    pub fn new(keeps_together: &dyn Fn(u8, u8) -> bool) -> Self {
        let mut byte_pairs = Box::new([[0; 256]; 256]);
        for [left, right] in (0..=u16::MAX).map(u16::to_be_bytes) {
            if is_continuation(right) || keeps_together(left, right) {
                byte_pairs[right as usize][left as usize] = JOINED;
            }
        }
        Self { byte_pairs, char_pairs: vec![0; 1 << CHAR_PAIR_BITS >> 5] }
    }

    /// Records a seam between each two characters of each token.
    #[inline(never)]
    pub fn add_tokens(&mut self, lexicon: &Lexicon) {
        for (token, _) in lexicon.iter() {
            for (at, &[last, first]) in (1..).zip(token.array_windows()) {
                if self.byte_pairs[first as usize][last as usize] != JOINED {
                    self.add(&token[..at], &token[at..]);
                }
            }
        }
    }

    /// Records that a token has `left` and then `right`.
    #[inline(never)]
    fn add(&mut self, left: &[u8], right: &[u8]) {
        let (Some(&last), Some(&first)) = (left.last(), right.first()) else { return };
        let pair = &mut self.byte_pairs[first as usize][last as usize];
        match around(left, right).filter(|_| !(last | first).is_ascii()).map(hash_chars) {
            Some(hash) => {
                *pair = ASK_CHARS;
                self.char_pairs[hash / 32] |= 1 << (hash % 32);
            }
            // A side that is only part of a character could be part of any that has it.
            None => *pair = JOINED,
        }
    }

    /// Whether no token can cross from the end of `left` to the start of `right`.
    pub fn can_cut(&self, left: &[u8], right: &[u8]) -> bool {
        let (Some(&last), Some(&first)) = (left.last(), right.first()) else { return false };
        match self.byte_pairs[first as usize][last as usize] {
            ASK_CHARS => around(left, right).is_some_and(|chars| !self.has_chars(chars)),
            state => state == 0,
        }
    }

    /// Cuts one of `words` into pieces, wherever it can.
    pub fn cut(&self, text: &[u8], word: Range<usize>, words: &mut Words) {
        for from in (word.start + 1..word.end).step_by(64) {
            let block = &text[from - 1..word.end.min(from + 64)];
            let [joined, mut asked] = self.by_bytes(block);
            let mut cuts = !joined & u64::MAX >> (65 - block.len());
            while asked != 0 {
                let offset = asked.trailing_zeros() as usize;
                asked &= asked - 1;
                let (left, right) = text.split_at(from + offset);
                let is_joined = match (left.last_chunk(), right.first_chunk()) {
                    (Some(&left), Some(&right)) => self.has_chars([left, right]),
                    _ => !self.can_cut(left, right),
                };
                cuts ^= u64::from(is_joined) << offset;
            }
            words.cut_pieces(from, cuts);
        }
    }

    /// For each two neighbouring bytes, a bit in the mask of [`JOINED`] or that of [`ASK_CHARS`].
    #[inline(never)]
    fn by_bytes(&self, block: &[u8]) -> [u64; 2] {
        let mut states = [0; 64];
        let look_up = |(state, pair): (&mut u8, &[u8; 2])| {
            *state = self.byte_pairs.as_flattened()[u16::from_le_bytes(*pair) as usize];
        };
        match block.first_chunk::<65>() {
            // V8 does not unroll loops.
            Some(block) => {
                for (states, first) in
                    states.as_chunks_mut::<16>().0.iter_mut().zip([0, 16, 32, 48])
                {
                    states
                        .iter_mut()
                        .zip(block[first..first + 17].array_windows())
                        .for_each(look_up);
                }
            }
            None => states.iter_mut().zip(block.array_windows()).for_each(look_up),
        }
        [JOINED, ASK_CHARS]
            .map(|wanted| u8x64::from_array(states).simd_eq(u8x64::splat(wanted)).to_bitmask())
    }

    #[inline(always)]
    fn has_chars(&self, chars: Around) -> bool {
        let hash = hash_chars(chars);
        self.char_pairs[hash / 32] >> (hash % 32) & 1 != 0
    }
}

/// The four bytes before a position and the four after, which hold a whole character each.
type Around = [[u8; 4]; 2];

fn around(left: &[u8], right: &[u8]) -> Option<Around> {
    let before = core::array::from_fn(|i| {
        left.get((left.len() + i).wrapping_sub(4)).copied().unwrap_or(0x80)
    });
    let after = core::array::from_fn(|i| right.get(i).copied().unwrap_or(0));
    (char_len(after[0]) <= right.len() && !before.into_iter().all(is_continuation))
        .then_some([before, after])
}

/// The hash of the two characters that meet, whatever is next to them.
#[inline(always)]
fn hash_chars([before, after]: Around) -> usize {
    let bytes = u32::from_le_bytes(before);
    // The top bit of each byte that is not 0b10xx_xxxx. The last of those starts the character.
    let first_bytes = (!bytes | bytes << 1) & 0x8080_8080;
    let last = bytes.wrapping_shr(24_u32.wrapping_sub(first_bytes.leading_zeros()));
    let first = u32::from_le_bytes(after) << (32 - 8 * char_len(after[0]));
    let both = (last as u64) << 32 | first as u64;
    (both.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CHAR_PAIR_BITS)) as usize
}
