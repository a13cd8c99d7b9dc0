//! Where a text has been cut into words.

#[cfg(test)]
mod tests;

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
    /// Set at the cuts that the model made inside words. Empty until there is one.
    inner: Vec<u64>,
    /// The start and the id of each word that is an added token.
    tokens: Vec<[u32; 2]>,
}

impl Words {
    /// Starts over, with a text of `len` bytes as one word.
    pub fn reset(&mut self, len: usize) {
        self.len = len;
        self.dropped.clear();
        self.inner.clear();
        self.tokens.clear();
        self.cuts.clear();
        // Clearing memory is a call into the host in wasm, which a short text is spared.
        self.cuts.extend([0; 6]);
        // One to spare, so that 64 bits can be written from any position.
        self.cuts.resize(len / 64 + 2, 0);
        self.cut(0);
        self.cut(len);
    }

    /// Goes on with another text, which `other` has cut.
    #[inline(never)]
    pub(crate) fn append(&mut self, other: &Self) {
        let from = self.append_word(other.len);
        for (block, at) in (0..=other.len / 64).zip((from..).step_by(64)) {
            self.cut_each(at, other.cuts[block]);
            if let Some(&dropped) = other.dropped.get(block) {
                // No piece starts at the very end.
                self.drop_each(at, dropped & !u64::MAX.unbounded_shl((self.len - at) as u32));
            }
        }
    }

    /// Goes on with a word of `len` bytes that is the added token `id`.
    #[inline]
    pub(crate) fn append_token(&mut self, id: u32, len: usize) {
        let start = self.append_word(len);
        self.tokens.push([start as u32, id]);
    }

    /// Adds a word of `len` bytes, and gives its start.
    #[inline]
    pub(crate) fn append_word(&mut self, len: usize) -> usize {
        let start = self.len;
        self.len += len;
        while self.cuts.len() < self.len / 64 + 2 {
            self.cuts.push(0);
            self.dropped.extend((!self.dropped.is_empty()).then_some(0));
        }
        self.cut(start);
        self.cut(self.len);
        start
    }

    /// The start and the id of each word that is an added token.
    pub(crate) fn tokens(&self) -> &[[u32; 2]] {
        &self.tokens
    }

    /// The length of the text.
    pub(crate) fn text_len(&self) -> usize {
        self.len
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
            if !self.is_dropped(from) {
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

    /// Lists where the words start from `*cursor` on, for as long as `starts` has room for another
    /// 64 bytes' worth. Returns how many starts and ends it listed.
    ///
    /// The end of the text counts as a start. If words have been dropped, it lists `ends` too, and
    /// otherwise each word ends at the next start.
    #[inline(never)]
    pub(crate) fn list(
        &self,
        cursor: &mut Cursor,
        starts: &mut [u32],
        ends: &mut [u32],
    ) -> [usize; 2] {
        let [mut start_count, mut end_count] = [0, 0];
        while let Some(&cuts) = self.cuts.get(cursor.block)
            && let Some(start_room) = starts[start_count..].first_chunk_mut()
            && let Some(end_room) = ends[end_count..].first_chunk_mut()
        {
            let (base, mut kept) = (cursor.block as u32 * 64, cuts);
            if let Some(dropped) = self.dropped.get(cursor.block) {
                kept &= !dropped;
                // Adding a bit just past each start carries it on to the next cut. With cuts 0b1001
                // and a word at bit 0: 0b0110 + 0b0010 = 0b1000, the word's end.
                let (sum, carries) =
                    (!cuts).overflowing_add(kept << 1 | u64::from(cursor.is_in_word));
                cursor.is_in_word = carries | (kept >> 63 != 0);
                end_count += list_bits::<16>(sum & cuts, base, end_room);
            }
            start_count += list_bits::<16>(kept, base, start_room);
            cursor.block += 1;
        }
        [start_count, end_count]
    }

    /// The first word from cut `from` on that has more than 16 bytes.
    pub(crate) fn next_long_word(&self, mut from: usize) -> Option<Range<usize>> {
        let mut block = from / 64;
        while let Some(&[cuts, next, ..]) = self.cuts.get(block..) {
            // Each cut is smeared over the 16 places before it. One that none reaches starts a long word.
            let ahead = |by: u32, (low, high): (u64, u64)| {
                (low | low >> by | high << (64 - by), high | high >> by)
            };
            let (near, _) =
                ahead(8, ahead(4, ahead(2, ahead(1, (cuts >> 1 | next << 63, next >> 1)))));
            let long =
                cuts & !near & u64::MAX.unbounded_shl(from.saturating_sub(block * 64) as u32);
            let start = block * 64 + long.trailing_zeros() as usize;
            if long == 0 {
                block += 1;
            } else if start == self.len {
                break;
            } else if self.is_dropped(start) {
                from = start + 1;
            } else {
                return Some(start..self.cut_after(start));
            }
        }
        None
    }

    /// As [`cut_each`](Self::cut_each), but the pieces still count as one word.
    #[inline]
    pub(crate) fn cut_pieces(&mut self, from: usize, mask: u64) {
        if self.inner.is_empty() {
            self.inner.resize(self.cuts.len(), 0);
        }
        self.cut_each(from, mask);
        set_each(&mut self.inner, from, mask);
    }

    /// Whether the cut at `at` is inside a word.
    #[inline(always)]
    pub(crate) fn is_inner(&self, at: usize) -> bool {
        is_set(&self.inner, at)
    }

    /// Whether there may be a cut inside a word from `first` to `last`.
    pub(crate) fn has_inner(&self, first: usize, last: usize) -> bool {
        self.inner
            .get(first / 64..=last / 64)
            .is_some_and(|blocks| blocks.iter().any(|&block| block != 0))
    }

    /// Whether any piece has been dropped.
    pub(crate) fn has_gaps(&self) -> bool {
        !self.dropped.is_empty()
    }

    /// Whether the piece that starts at `at` has been dropped.
    #[inline(always)]
    fn is_dropped(&self, at: usize) -> bool {
        is_set(&self.dropped, at)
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

/// How far [`Words::list`] has come.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub(crate) struct Cursor {
    block: usize,
    is_in_word: bool,
}

/// Writes `base` plus the place of each bit, and says how many there are.
#[inline(always)]
pub(crate) fn list_bits<const AT_ONCE: usize>(bits: u64, base: u32, list: &mut [u32; 64]) -> usize {
    let mut rest = bits;
    // Several at a time, wanted or not, so that their number costs no branch.
    for group in list.as_chunks_mut::<AT_ONCE>().0 {
        if rest == 0 {
            break;
        }
        for place in group {
            *place = base + rest.trailing_zeros();
            rest &= rest.wrapping_sub(1);
        }
    }
    bits.count_ones() as usize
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
