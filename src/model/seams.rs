//! Where a long word can be cut without changing its tokens.
//!
//! The first merge to cross a position joins two tokens exactly there. So if no merge has the
//! characters `a` and `b` on either side of its seam, no token ever crosses from an `a` to a `b`,
//! and the two sides can be encoded apart. The pieces are short and common, so they are cached.

use super::{Lexicon, unknown::Unknown};
use crate::{
    Words,
    utf8::{char_len, is_continuation},
};
use alloc::{vec, vec::Vec};

const CHAR_PAIR_BITS: u32 = 20;

/// By the two bytes around a position: some seam may be there...
const JOINED: u8 = 1;
/// ...or that depends on the whole characters.
const ASK_CHARS: u8 = 2;

/// The seams of a vocabulary. It may hold a few false ones, which only lose a cut.
pub struct Seams {
    byte_pairs: Vec<u8>,
    /// A bit for the hash of each pair of characters.
    char_pairs: Vec<u32>,
}

impl Seams {
    /// No seams yet, but for inside characters and wherever `keeps_together` says.
    pub fn new(keeps_together: impl Fn(u8, u8) -> bool) -> Self {
        let byte_pairs = (0..=u16::MAX).map(|pair| {
            let [right, left] = pair.to_le_bytes();
            if is_continuation(right) || keeps_together(left, right) { JOINED } else { 0 }
        });
        Self { byte_pairs: byte_pairs.collect(), char_pairs: vec![0; 1 << CHAR_PAIR_BITS >> 5] }
    }

    /// Records that a token is made of `left` and then `right`.
    pub fn add(&mut self, left: &[u8], right: &[u8]) {
        let (Some(&last), Some(&first)) = (left.last(), right.first()) else { return };
        let pair = &mut self.byte_pairs[byte_pair(last, first)];
        match char_pair(left, right) {
            Some(hash) if !(last | first).is_ascii() => {
                *pair |= ASK_CHARS;
                self.char_pairs[hash / 32] |= 1 << (hash % 32);
            }
            // A side is only part of a character, so the seam could be next to any that has it.
            _ => *pair |= JOINED,
        }
    }

    /// Whether no token can cross the border between these two tokens.
    pub fn part(&self, left: u32, right: u32, lexicon: &Lexicon, unknown: &Unknown) -> bool {
        let own_text = |id| Some(lexicon.get(id)).filter(|text| !unknown.stands_in(id, text));
        let (Some(left), Some(right)) = (own_text(left), own_text(right)) else { return false };
        let (Some(&last), Some(&first)) = (left.last(), right.first()) else { return false };
        match self.byte_pairs[byte_pair(last, first)] {
            0 => true,
            ASK_CHARS => self.chars_are_apart(left, right),
            _ => false,
        }
    }

    /// Makes `pieces` the pieces of `word`, and says whether there are several.
    pub fn cut(&self, word: &[u8], pieces: &mut Words) -> bool {
        let Some(byte_pairs) = self.byte_pairs.first_chunk::<0x1_0000>() else { return false };
        pieces.reset(word.len());
        let mut any = 0;
        for from in (1..word.len()).step_by(64) {
            let (mut joined, mut asked) = (0_u64, 0_u64);
            let pairs = word[from - 1..word.len().min(from + 64)].windows(2);
            let within = u64::MAX >> (64 - pairs.len());
            for pair in pairs.rev() {
                let state = byte_pairs[byte_pair(pair[0], pair[1])] as u64;
                joined = joined << 1 | state & 1;
                asked = asked << 1 | state >> 1;
            }
            asked &= !joined;
            while asked != 0 {
                let offset = asked.trailing_zeros();
                asked &= asked - 1;
                let (left, right) = word.split_at(from + offset as usize);
                joined |= u64::from(!self.chars_are_apart(left, right)) << offset;
            }
            pieces.cut_each(from, within & !joined);
            any |= within & !joined;
        }
        any != 0
    }

    #[inline]
    fn chars_are_apart(&self, left: &[u8], right: &[u8]) -> bool {
        char_pair(left, right)
            .is_some_and(|hash| self.char_pairs[hash / 32] >> (hash % 32) & 1 == 0)
    }
}

#[inline]
fn byte_pair(left: u8, right: u8) -> usize {
    (left as usize) << 8 | right as usize
}

/// The hash of the last character of `left` and the first of `right`, if both are whole.
#[inline]
fn char_pair(left: &[u8], right: &[u8]) -> Option<usize> {
    let last = &left[left.iter().rposition(|&byte| !is_continuation(byte))?..];
    let first = right.get(..char_len(*right.first()?))?;
    let bytes = last.iter().chain(first).fold(0_u64, |bytes, &byte| bytes << 8 | byte as u64);
    Some((bytes.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CHAR_PAIR_BITS)) as usize)
}
