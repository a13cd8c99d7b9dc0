//! Looks up hundreds of words at once.
//!
//! Each step is a tight loop over the whole batch, with no branch that depends on the text. So its
//! state stays in registers, and the loads that miss the processor's caches overlap, where one
//! word at a time would wait for each in turn.

use super::{BUCKET_SHIFT, COUNT_SHIFT, Cache, ID_MASK, INLINE, LAST_SHIFT, START_SHIFT, Word};
use crate::{
    Tokens, Words,
    key::{KEY_BYTES, Key, prefetch},
};
use alloc::{boxed::Box, vec::Vec};
use bytemuck::{Pod, Zeroable};
use core::ops::Range;
use wide::u32x4;

const SIZE: usize = 2048;

/// The next few hundred words of a text. A piece of a word counts as one here.
#[derive(Zeroable)]
pub struct Batch {
    /// The next block of [`Words`] to read.
    block: usize,
    /// The last cut read, which is the first of the next batch.
    last_cut: u32,
    len: usize,
    starts: [u32; SIZE],
    /// Without gaps, each word ends where the next starts, and this is unused.
    ends: [u32; SIZE],
    has_gaps: bool,
    keys: [Key; SIZE],
    hashes: [u32; SIZE],
    /// The tokens in each word's bucket, which are the word's own unless it is an exception.
    found: [u32x4; SIZE],
    /// With offsets, the number of the word that each belongs to.
    numbers: [u32; SIZE],
    exceptions: [u16; SIZE],
    exception_count: usize,
}

impl Batch {
    pub fn new() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Starts on another text.
    pub fn rewind(&mut self) {
        self.block = 0;
    }

    /// Moves on to the next of `words`, if there are any.
    pub fn advance(&mut self, text: &[u8], words: &Words) -> bool {
        let carried = usize::from(self.block > 0);
        self.starts[0] = self.last_cut;
        let cuts = carried + words.list_cuts(&mut self.block, &mut self.starts[carried..]);
        if cuts < 2 {
            return false;
        }
        (self.len, self.last_cut, self.has_gaps) =
            (cuts - 1, self.starts[cuts - 1], words.has_gaps());
        if self.has_gaps {
            self.leave_out_gaps(words);
        }
        let ends = if self.has_gaps { &self.ends[..] } else { &self.starts[1..] };
        make_keys(text, &self.starts[..self.len], ends, &mut self.keys, &mut self.hashes);
        true
    }

    #[inline(never)]
    fn leave_out_gaps(&mut self, words: &Words) {
        let mut kept = 0;
        for at in 0..self.len.min(SIZE - 1) {
            let (start, end) = (self.starts[at], self.starts[at + 1]);
            (self.starts[kept % SIZE], self.ends[kept % SIZE]) = (start, end);
            kept += usize::from(!words.is_dropped(start as usize));
        }
        self.len = kept;
    }

    /// Moves the pieces of words to other buckets than whole words with the same bytes have.
    #[inline(never)]
    pub fn set_pieces_apart(&mut self, words: &Words) {
        if words.has_inner(self.starts[0] as usize, self.last_cut as usize) {
            for at in 0..self.len.min(SIZE - 1) {
                self.hashes[at] ^= u32::from(self.is_piece(at, words)) << BUCKET_SHIFT;
            }
        }
    }

    /// Numbers the words from `next` on, and moves that past them.
    #[inline(never)]
    pub fn number(&mut self, words: &Words, next: &mut u32) {
        let mut following = *next;
        for (number, &start) in self.numbers.iter_mut().zip(&self.starts[..self.len]) {
            following += u32::from(!words.is_inner(start as usize));
            *number = following - 1;
        }
        *next = following;
    }

    /// Looks every word up, and lists the exceptions.
    #[inline(never)]
    pub fn probe(&mut self, cache: &Cache) {
        let len = self.len.min(SIZE);
        prefetch(self.hashes[..len].iter().map(|&hash| cache.bucket(hash).0[0].tokens[0]));
        let mut count = 0;
        for at in 0..len {
            self.exceptions[count % SIZE] = at as u16;
            count += usize::from(!self.look_up(at, cache));
        }
        self.exception_count = count;
    }

    /// Looks the exceptions up again, once the cache has learned some.
    #[inline(never)]
    pub fn probe_exceptions(&mut self, cache: &Cache) {
        let mut count = 0;
        for index in 0..self.exception_count.min(SIZE) {
            let at = self.exceptions[index];
            self.exceptions[count % SIZE] = at;
            count += usize::from(!self.look_up(at as usize % SIZE, cache));
        }
        self.exception_count = count;
    }

    #[inline(always)]
    fn look_up(&mut self, at: usize, cache: &Cache) -> bool {
        let slot = &cache.bucket(self.hashes[at]).0[0];
        self.found[at] = u32x4::from_array(slot.tokens);
        (slot.key == self.keys[at]) & (slot.tokens[0] >> COUNT_SHIFT <= INLINE as u32)
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The places of the words that were not found, or whose tokens do not fit in a slot.
    #[inline]
    pub fn exceptions(&self) -> impl Iterator<Item = usize> {
        self.exceptions[..self.exception_count].iter().map(|&at| at as usize)
    }

    #[inline(always)]
    fn span(&self, at: usize) -> [usize; 2] {
        let end = if self.has_gaps { self.ends[at % SIZE] } else { self.starts[(at + 1) % SIZE] };
        [self.starts[at % SIZE] as usize, end as usize]
    }

    /// Whether two words are very likely the same.
    #[inline]
    pub fn are_alike(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|at| (self.hashes[at % SIZE], self.span(at)[1] - self.span(at)[0]));
        a == b
    }

    #[inline(always)]
    pub fn is_piece(&self, at: usize, words: &Words) -> bool {
        let [start, end] = self.span(at);
        words.is_inner(start) | words.is_inner(end)
    }

    #[inline]
    pub fn word<'a>(&self, at: usize, text: &'a [u8]) -> Word<'a> {
        let [start, end] = self.span(at);
        // Long words that start alike, as runs of spaces do, are spread by their lengths.
        let spread = ((end - start).saturating_sub(KEY_BYTES) as u32) << BUCKET_SHIFT;
        Word {
            bytes: &text[start..end],
            start,
            key: self.keys[at % SIZE],
            hash: self.hashes[at % SIZE] ^ spread,
        }
    }

    /// Adds the tokens of the words in `range`, of which none is an exception.
    #[inline]
    pub fn replay(&self, range: Range<usize>, offsets: bool, tokens: &mut Tokens) {
        if !range.is_empty() {
            let found = &self.found[range.clone()];
            append_tokens(found, &self.starts[range.clone()], offsets, tokens);
            if offsets {
                append(&mut tokens.words, found, &self.numbers[range], |_, number| {
                    u32x4::splat(number)
                });
            }
        }
    }

    /// The number of the word that the one at `at` is, or is a piece of.
    pub fn number_of(&self, at: usize) -> u32 {
        self.numbers[at]
    }
}

#[inline(never)]
fn make_keys(text: &[u8], starts: &[u32], ends: &[u32], keys: &mut [Key], hashes: &mut [u32]) {
    let inside = starts.len()
        - starts.iter().rev().take_while(|&&start| start as usize + KEY_BYTES > text.len()).count();
    for (((&start, &end), key), hash) in
        starts[..inside].iter().zip(ends).zip(&mut *keys).zip(&mut *hashes)
    {
        // SAFETY: starts only rise, and 16 bytes of the text follow the last of these.
        let window = unsafe { &*text.as_ptr().add(start as usize).cast() };
        *key = Key::in_window(window, (end - start) as usize);
        *hash = key.hash();
    }
    for at in inside..starts.len() {
        keys[at] = Key::new(&text[starts[at] as usize..], (ends[at] - starts[at]) as usize);
        hashes[at] = keys[at].hash();
    }
}

/// Adds the ids, and perhaps the spans, that slots hold of the words at `starts`.
#[inline]
pub(super) fn append_tokens(found: &[u32x4], starts: &[u32], offsets: bool, tokens: &mut Tokens) {
    append(&mut tokens.ids, found, starts, |slot, _| slot & u32x4::splat(ID_MASK));
    if offsets {
        append(&mut tokens.spans, found, starts, |slot, word_start| {
            let place = |shift: u32| (slot >> shift & u32x4::splat(15)) + u32x4::splat(word_start);
            let (starts, ends) = (place(START_SHIFT), place(LAST_SHIFT) + u32x4::splat(1));
            [starts.interleave_low(ends), starts.interleave_high(ends)]
        });
    }
}

/// Appends as many items for each word as it has tokens. It writes four blindly and then counts
/// only the real ones, so that their number costs no branch.
#[inline(never)]
fn append<T: Pod, Four: Pod>(
    list: &mut Vec<T>,
    found: &[u32x4],
    facts: &[u32],
    items: impl Fn(u32x4, u32) -> Four,
) {
    const { assert!(size_of::<Four>() == INLINE * size_of::<T>()) };
    // A count has three bits, so this is enough whatever the slots hold.
    list.reserve(found.len() * 8);
    let (first, mut len) = (list.as_mut_ptr(), list.len());
    for (slot, &fact) in found.iter().zip(facts) {
        // SAFETY: each word moves on by less than the eight items reserved for it.
        unsafe { first.add(len).cast::<Four>().write_unaligned(items(*slot, fact)) };
        len += (slot.as_array()[0] >> COUNT_SHIFT) as usize;
    }
    // SAFETY: no word here is an exception, so each counted at most the four items that it wrote.
    unsafe { list.set_len(len) };
}
