//! The innermost loop: copies the tokens of known words until one is not.
//!
//! It calls nothing, so all its state stays in registers, and it copies four tokens blindly and
//! then counts only the real ones, so the length of a word costs no branch.

use super::{
    COUNT_SHIFT, Cache, ID_MASK, INLINE, KEY_BYTES, Kind, LAST_SHIFT, START_SHIFT, Source,
};
use crate::{WordRanges, tokenizer::pipeline::Output};
use alloc::vec::Vec;
use core::ops::Range;
use wide::u32x4;

impl Cache {
    /// Returns the first word that it does not add. `words` count from byte `origin` of the source.
    #[inline]
    pub fn replay(
        &self,
        source: &Source,
        words: &mut WordRanges,
        origin: usize,
        kind: Kind,
        out: &mut Output,
    ) -> Option<Range<usize>> {
        if out.offsets {
            self.replay_as::<true>(source, words, origin, kind, out)
        } else {
            self.replay_as::<false>(source, words, origin, kind, out)
        }
    }

    #[inline(never)]
    fn replay_as<const OFFSETS: bool>(
        &self,
        source: &Source,
        all_words: &mut WordRanges,
        origin: usize,
        kind: Kind,
        out: &mut Output,
    ) -> Option<Range<usize>> {
        let tokens = &mut *out.tokens;
        let mut room = make_room(&mut tokens.ids);
        if OFFSETS {
            room = room.min(make_room(&mut tokens.spans)).min(make_room(&mut tokens.words));
        }
        let ids = tokens.ids.spare_capacity_mut().as_mut_ptr();
        let spans = tokens.spans.spare_capacity_mut().as_mut_ptr();
        let numbers = tokens.words.spare_capacity_mut().as_mut_ptr();

        let (mut words, mut added, mut number) = (all_words.clone(), 0, out.word);
        let missed = loop {
            let Some(word) = words.next() else { break None };
            let (start, len) = (origin + word.start, word.end - word.start);
            if len > KEY_BYTES || added > room {
                break Some(start..start + len);
            }
            let key = source.short_key(start, len);
            // SAFETY: a bucket's number has `BUCKET_BITS` bits, and there are that many buckets.
            let slot = unsafe { &self.buckets.get_unchecked(kind.bucket(key)).0[0] };
            let count = (slot.tokens[0] >> COUNT_SHIFT) as usize;
            if slot.key != key || count > INLINE {
                break Some(start..start + len);
            }
            let packed = u32x4::from_array(slot.tokens);
            // SAFETY: `added <= room`, so each list has spare capacity for four more items.
            unsafe {
                ids.add(added).cast::<u32x4>().write_unaligned(packed & u32x4::splat(ID_MASK));
                if OFFSETS {
                    spans
                        .add(added)
                        .cast::<[u32x4; 2]>()
                        .write_unaligned(unpack_spans(packed, start as u32));
                    numbers.add(added).cast::<u32x4>().write_unaligned(u32x4::splat(number));
                }
            }
            added += count;
            if OFFSETS {
                number += kind.words;
            }
        };
        (*all_words, out.word) = (words, number);
        // SAFETY: each step wrote at least the items that it counted, within the capacity.
        unsafe {
            tokens.ids.set_len(tokens.ids.len() + added);
            if OFFSETS {
                tokens.spans.set_len(tokens.spans.len() + added);
                tokens.words.set_len(tokens.words.len() + added);
            }
        }
        missed
    }
}

/// Returns how many items can be added with room still left for one word's.
#[inline(always)]
fn make_room<T>(list: &mut Vec<T>) -> usize {
    list.reserve(8 * INLINE);
    list.capacity() - list.len() - INLINE
}

#[inline(always)]
fn unpack_spans(packed: u32x4, word_start: u32) -> [u32x4; 2] {
    let place = |shift: u32| (packed >> shift & u32x4::splat(15)) + u32x4::splat(word_start);
    let (starts, ends) = (place(START_SHIFT), place(LAST_SHIFT) + u32x4::splat(1));
    [starts.interleave_low(ends), starts.interleave_high(ends)]
}
