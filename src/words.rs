//! Where a text has been cut into words.

use alloc::vec::Vec;
use core::ops::Range;

/// A text's words, as one bit per byte. Each pre-tokenizer adds cuts to those before it.
///
/// The cuts part the text into pieces, and a piece is a word unless it has been dropped.
#[derive(Clone, Debug, Default)]
pub struct Words {
    len: usize,
    /// Set where a piece starts, and at the end of the text.
    cuts: Vec<u64>,
    /// Set where a dropped piece starts.
    dropped: Vec<u64>,
}

impl Words {
    /// Starts over, with a text of `len` bytes as one word.
    pub fn reset(&mut self, len: usize) {
        self.len = len;
        for bits in [&mut self.cuts, &mut self.dropped] {
            bits.clear();
            // One to spare, so that 64 bits can be written from any position.
            bits.resize(len / 64 + 2, 0);
        }
        self.cut(0);
        self.cut(len);
    }

    /// Starts a new word at byte `at`, which must lie between two characters.
    #[inline]
    pub fn cut(&mut self, at: usize) {
        self.cuts[at / 64] |= 1 << (at % 64);
    }

    /// Cuts at `from + i` for each bit `i` of `mask`.
    #[inline]
    pub fn cut_each(&mut self, from: usize, mask: u64) {
        set_each(&mut self.cuts, from, mask);
    }

    /// Leaves out `range`, which must lie within one word.
    #[inline]
    pub fn drop(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.cut(range.start);
            self.cut(range.end);
            self.dropped[range.start / 64] |= 1 << (range.start % 64);
        }
    }

    /// Leaves out the piece that starts at `from + i`, for each bit `i` of `mask`.
    #[inline]
    pub fn drop_each(&mut self, from: usize, mask: u64) {
        set_each(&mut self.dropped, from, mask);
    }

    /// The first word that starts at or after `from`, which must be a cut.
    ///
    /// It borrows nothing, so a caller may cut a word further and then go on from its end.
    #[inline]
    pub fn next_word(&self, mut from: usize) -> Option<Range<usize>> {
        while from < self.len {
            let end = self.cut_after(from);
            if self.dropped[from / 64] >> (from % 64) & 1 == 0 {
                return Some(from..end);
            }
            from = end;
        }
        None
    }

    /// The byte range of each word, in order.
    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        core::iter::successors(self.next_word(0), |word| self.next_word(word.end))
    }

    #[inline]
    fn cut_after(&self, at: usize) -> usize {
        let mut block = at / 64;
        let mut bits = self.cuts[block] & (!1 << (at % 64));
        while bits == 0 {
            block += 1;
            bits = self.cuts[block];
        }
        block * 64 + bits.trailing_zeros() as usize
    }
}

#[inline]
fn set_each(bits: &mut [u64], from: usize, mask: u64) {
    let shift = from % 64;
    bits[from / 64] |= mask << shift;
    bits[from / 64 + 1] |= mask >> 1 >> (63 - shift);
}
