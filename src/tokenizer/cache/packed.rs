//! The tokens of a short word in 16 bytes, and copying them out without a branch.

use crate::{Span, Tokens, key::KEY_BYTES, limits::ID_BITS};
use alloc::vec::Vec;
use bytemuck::{Pod, Zeroable};
use wide::u32x4;

// A token is its id, then the places of its first and last bytes in the word.
const ID_MASK: u32 = (1 << ID_BITS) - 1;
const FIRST_SHIFT: u32 = ID_BITS;
const LAST_SHIFT: u32 = FIRST_SHIFT + 4;
/// The first token also has their count.
const COUNT_SHIFT: u32 = LAST_SHIFT + 4;

const INLINE: usize = 4;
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
        let token = |at: usize| ids.get(at).map_or(0, |id| id | spans.get(at).map_or(0, place));
        if ids.len() <= INLINE {
            let count = (ids.len() as u32) << COUNT_SHIFT;
            return Some(Self(u32x4::from_array([token(0) | count, token(1), token(2), token(3)])));
        }
        let packed = Self::in_spill(spill.len(), ids.len());
        spill.extend((0..MOST).map(token));
        Some(packed)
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

/// Adds the ids of some short words.
#[inline]
pub fn append_ids(words: &[Packed], spill: &[u32], starts: &[u32], tokens: &mut Tokens) {
    append(&mut tokens.ids, words, spill, starts, |four, _| four & u32x4::splat(ID_MASK));
}

/// Adds the spans and word numbers of the same.
#[inline]
pub fn append_places(
    words: &[Packed],
    spill: &[u32],
    starts: &[u32],
    numbers: &[u32],
    tokens: &mut Tokens,
) {
    append(&mut tokens.spans, words, spill, starts, |four, word_start| {
        let place = |shift: u32| (four >> shift & u32x4::splat(15)) + u32x4::splat(word_start);
        let (starts, ends) = (place(FIRST_SHIFT), place(LAST_SHIFT) + u32x4::splat(1));
        [starts.interleave_low(ends), starts.interleave_high(ends)]
    });
    append(&mut tokens.words, words, spill, numbers, |_, number| u32x4::splat(number));
}

/// Appends an item for each token, made from four tokens and a fact about their word. It writes
/// blindly and then counts only the real ones, so that their number costs no branch.
#[inline(never)]
fn append<T: Pod, Four: Pod>(
    list: &mut Vec<T>,
    words: &[Packed],
    spill: &[u32],
    facts: &[u32],
    items: impl Fn(u32x4, u32) -> Four,
) {
    const { assert!(size_of::<Four>() == INLINE * size_of::<T>()) };
    list.reserve(words.len() * MOST);
    let mut end = list.as_mut_ptr().wrapping_add(list.len());
    for (word, &fact) in words.iter().zip(facts) {
        // SAFETY: each word writes, and moves on by, no more than the `MOST` items reserved for it.
        unsafe {
            if let Some((at, count)) = word.spilled() {
                for (group, &four) in spill[at..at + MOST].as_chunks().0.iter().enumerate() {
                    end.cast::<Four>()
                        .add(group)
                        .write_unaligned(items(u32x4::from_array(four), fact));
                }
                end = end.add(count.min(MOST));
            } else {
                end.cast::<Four>().write_unaligned(items(word.0, fact));
                end = end.add(word.count());
            }
        }
    }
    // SAFETY: `end` is in the list's room, and has only moved past items that were written.
    unsafe { list.set_len(end.offset_from_unsigned(list.as_ptr())) };
}
