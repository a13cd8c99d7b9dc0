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
    /// Set where a dropped piece starts. Empty until one is.
    dropped: Vec<u64>,
}

impl Words {
    /// Starts over, with a text of `len` bytes as one word.
    pub fn reset(&mut self, len: usize) {
        self.len = len;
        self.dropped.clear();
        self.cuts.clear();
        // One to spare, so that 64 bits can be written from any position.
        self.cuts.resize(len / 64 + 2, 0);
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
            self.drop_each(range.start, 1);
        }
    }

    /// Leaves out the piece that starts at `from + i`, for each bit `i` of `mask`.
    #[inline]
    pub fn drop_each(&mut self, from: usize, mask: u64) {
        if self.dropped.is_empty() {
            self.dropped.resize(self.cuts.len(), 0);
        }
        set_each(&mut self.dropped, from, mask);
    }

    /// The first word that starts at or after `from`, which must be a cut.
    ///
    /// It borrows nothing, so a caller may cut a word further and then go on from its end.
    #[inline]
    pub fn next_word(&self, mut from: usize) -> Option<Range<usize>> {
        while from < self.len {
            let end = self.cut_after(from);
            if !is_set(&self.dropped, from) {
                return Some(from..end);
            }
            from = end;
        }
        None
    }

    /// The byte range of each word, in order.
    #[inline]
    pub fn iter(&self) -> WordRanges<'_> {
        let bits = self.cuts.first().map_or(0, |bits| bits & !1);
        WordRanges { cuts: &self.cuts, dropped: &self.dropped, block: 0, bits, start: 0 }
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

/// The words of a [`Words`].
#[derive(Clone)]
pub struct WordRanges<'a> {
    cuts: &'a [u64],
    dropped: &'a [u64],
    block: usize,
    /// The cuts of this block that are still ahead.
    bits: u64,
    start: usize,
}

impl Iterator for WordRanges<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            while self.bits == 0 {
                self.block += 1;
                self.bits = *self.cuts.get(self.block)?;
            }
            let piece = self.start..self.block * 64 + self.bits.trailing_zeros() as usize;
            self.bits &= self.bits - 1;
            self.start = piece.end;
            if !is_set(self.dropped, piece.start) {
                return Some(piece);
            }
        }
    }
}

#[inline(always)]
fn is_set(bits: &[u64], at: usize) -> bool {
    bits.get(at / 64).is_some_and(|block| block >> (at % 64) & 1 != 0)
}

#[inline]
fn set_each(bits: &mut [u64], from: usize, mask: u64) {
    let shift = from % 64;
    bits[from / 64] |= mask << shift;
    bits[from / 64 + 1] |= mask >> 1 >> (63 - shift);
}
