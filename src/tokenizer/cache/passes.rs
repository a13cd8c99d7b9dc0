//! The three loops that every word of a text goes through.
//!
//! None has a branch that depends on the text. So their state stays in registers, and the loads
//! that miss the processor's caches overlap, where one word at a time would wait for each in turn.

use super::{packed::Packed, table::Cache};
use crate::table::key::{Key, Windows, prefetch};

/// V8 does not unroll loops, and so these go by so many words at a time, a few past the last.
pub const GROUP: usize = 8;

type Group<T> = [T; GROUP];

/// Makes the key and the hash of each word.
///
/// # Safety
/// No start may be past the end of `text`.
#[inline(never)]
pub unsafe fn make_keys(
    text: &[u8],
    starts: &[Group<u32>],
    ends: &[Group<u32>],
    keys: &mut [Group<Key>],
    hashes: &mut [Group<u32>],
) {
    let windows = Windows::new(text);
    for (((starts, ends), keys), hashes) in starts.iter().zip(ends).zip(keys).zip(hashes) {
        for first in [0, 4] {
            let key = |at: usize| {
                // SAFETY: the caller's promise.
                let window = unsafe { windows.at(starts[at] as usize) };
                Key::in_window(window, ends[at].wrapping_sub(starts[at]) as usize)
            };
            let four = [key(first), key(first + 1), key(first + 2), key(first + 3)];
            keys[first..first + 4].copy_from_slice(&four);
            hashes[first..first + 4].copy_from_slice(&Key::hash_four(four));
        }
    }
}

/// Starts to fetch each word's bucket.
#[inline(never)]
pub fn fetch(cache: &Cache, hashes: &[Group<u32>]) {
    let load = |all, &hash| all ^ cache.slots(hash)[0].key.halves()[0] as u32;
    prefetch(hashes.iter().map(|hashes| hashes.iter().fold(0, load)));
}

/// Takes the tokens in the first slot of each word's bucket, and sets a bit if they are another's.
#[inline(never)]
pub fn probe_first_slots(
    cache: &Cache,
    hashes: &[Group<u32>],
    keys: &[Group<Key>],
    found: &mut [Group<Packed>],
    missed: &mut [u8],
) {
    for (((hashes, keys), found), missed) in hashes.iter().zip(keys).zip(found).zip(missed) {
        let mut matches = 0;
        for (four, first) in keys.as_chunks().0.iter().zip([0, 4]) {
            let mut probe = |at: usize| {
                let slot = &cache.slots(hashes[at])[0];
                found[at] = slot.tokens;
                slot.key
            };
            let others = [probe(first), probe(first + 1), probe(first + 2), probe(first + 3)];
            matches |= Key::match_four(four, others) << first;
        }
        *missed = !matches as u8;
    }
}
