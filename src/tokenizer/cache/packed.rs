//! The tokens of a short word in 16 bytes, and copying them out without a branch.

use crate::{
    Result, Span, Tokens,
    limits::{ID_BITS, ID_MASK},
    table::key::KEY_BYTES,
};
use alloc::vec::Vec;
use bytemuck::Zeroable;
use wide::u32x4;

// A token is `last << 25 | first << 21 | id`, with the places of its first and last bytes in the word.
const FIRST_SHIFT: u32 = ID_BITS;
const LAST_SHIFT: u32 = FIRST_SHIFT + 4;
/// The first token also has their count.
const COUNT_SHIFT: u32 = LAST_SHIFT + 4;

const INLINE: usize = 4;
/// More tokens than that go to the spill area, so many at a time.
const SPILLED: usize = 2 * INLINE;
/// A token for each byte.
const MOST: usize = KEY_BYTES;

/// Up to four tokens. Or else all ones, and then where in the spill area they are and how many.
#[derive(Clone, Copy, Zeroable)]
pub struct Packed(u32x4);

impl Packed {
    /// Packs the tokens of the word at `start`, unless they are too many or one has no text.
    #[inline]
    pub fn new(ids: &[u32], spans: &[Span], start: u32, spill: &mut Vec<u32>) -> Option<Self> {
        if ids.len() > MOST || spans.iter().any(|span| span[0] >= span[1]) {
            return None;
        }
        let place =
            |&[first, end]: &Span| (first - start) << FIRST_SHIFT | (end - 1 - start) << LAST_SHIFT;
        // The last token is repeated, so that their number costs no branch.
        let token = |at: usize| {
            let at = at.min(ids.len().wrapping_sub(1));
            ids.get(at).map_or(0, |id| id | spans.get(at).map_or(0, place))
        };
        if ids.len() <= INLINE {
            let count = (ids.len() as u32) << COUNT_SHIFT;
            return Some(Self(u32x4::from_array([token(0) | count, token(1), token(2), token(3)])));
        }
        let packed = Self::in_spill(spill.len(), ids.len());
        for first in (0..ids.len()).step_by(SPILLED) {
            spill.extend::<[_; SPILLED]>(core::array::from_fn(|at| token(first + at)));
        }
        Some(packed)
    }

    /// One token that is the whole of a word of `len` bytes.
    #[inline]
    pub fn single(id: u32, len: usize) -> Self {
        Self(u32x4::from_array([1 << COUNT_SHIFT | (len as u32 - 1) << LAST_SHIFT | id, 0, 0, 0]))
    }

    pub fn in_spill(at: usize, count: usize) -> Self {
        Self(u32x4::from_array([u32::MAX, at as u32, count as u32, 0]))
    }

    /// Where in the spill area the tokens are, and how many.
    #[inline(always)]
    pub fn spilled(&self) -> Option<(usize, usize)> {
        let &[_, at, count, _] = self.0.as_array();
        (self.count() > INLINE).then_some((at as usize, count as usize))
    }

    #[inline(always)]
    fn count(&self) -> usize {
        (self.0.as_array()[0] >> COUNT_SHIFT) as usize
    }
}

/// Adds the tokens of some short words, which start at `starts` and have `numbers`.
///
/// It writes four tokens blindly and then counts only the real ones, so that their number costs no
/// branch.
#[inline(never)]
pub fn append<const OFFSETS: bool>(
    words: &[Packed],
    starts: &[u32],
    numbers: &[u32],
    spill: &[u32],
    tokens: &mut Tokens,
) -> Result<()> {
    tokens.make_room(words.len() * MOST, OFFSETS)?;
    let mut added = 0;
    let id_room = spare(&mut tokens.ids);
    let span_room = spare(&mut tokens.spans);
    let number_room = spare(&mut tokens.words);
    for ((word, &start), &number) in words.iter().zip(starts).zip(numbers) {
        // SAFETY: each word writes, and moves on by, no more than the `MOST` items reserved for it.
        let write = |at: usize, four: u32x4| unsafe {
            id_room.add(at).cast::<u32x4>().write_unaligned(four & u32x4::splat(ID_MASK));
            if OFFSETS {
                span_room.add(at).cast::<[u32x4; 2]>().write_unaligned(spans(four, start));
                number_room.add(at).cast::<u32x4>().write_unaligned(u32x4::splat(number));
            }
        };
        if let Some((at, count)) = word.spilled() {
            let write_spilled = |first: usize| {
                let fours = spill[at + first..][..SPILLED].as_chunks().0;
                write(added + first, u32x4::from_array(fours[0]));
                write(added + first + INLINE, u32x4::from_array(fours[1]));
            };
            write_spilled(0);
            if count > SPILLED {
                write_spilled(SPILLED);
            }
            added += count.min(MOST);
        } else {
            write(added, word.0);
            added += word.count();
        }
    }
    // SAFETY: only items that were written have been counted.
    unsafe {
        tokens.ids.set_len(tokens.ids.len() + added);
        if OFFSETS {
            tokens.spans.set_len(tokens.spans.len() + added);
            tokens.words.set_len(tokens.words.len() + added);
        }
    }
    Ok(())
}

/// Where more items can be written.
#[inline(always)]
fn spare<T>(list: &mut Vec<T>) -> *mut T {
    list.spare_capacity_mut().as_mut_ptr().cast()
}

#[inline(always)]
fn spans(four: u32x4, word_start: u32) -> [u32x4; 2] {
    let place = |shift: u32| (four >> shift & u32x4::splat(15)) + u32x4::splat(word_start);
    let (starts, ends) = (place(FIRST_SHIFT), place(LAST_SHIFT) + u32x4::splat(1));
    [starts.interleave_low(ends), starts.interleave_high(ends)]
}
