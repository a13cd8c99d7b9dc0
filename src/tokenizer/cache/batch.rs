//! Looks up hundreds of words at once, and keeps track of those that the cache does not have.

use super::{
    packed::{self, Packed},
    passes::{GROUP, fetch, make_keys, probe_first_slots},
    table::{BUCKET_SHIFT, Cache, Entry},
};
use crate::{
    Error, Result, Tokens, Words,
    model::Word,
    table::key::{KEY_BYTES, Key},
    text::words::{Cursor, list_bits},
};
use alloc::boxed::Box;
use bytemuck::Zeroable;
use core::ops::Range;

const SIZE: usize = 2048;

/// The next few hundred words of a text. A piece of a word counts as one here.
#[derive(Zeroable)]
pub struct Batch {
    cursor: Cursor,
    /// Whether the start after those of this batch was listed, and is the first of the next.
    has_next_start: bool,
    /// How many of the words that are added tokens have been in a batch.
    tokens_done: usize,
    len: usize,
    starts: [u32; SIZE],
    /// Without gaps, each word ends where the next starts, and this is unused.
    ends: [u32; SIZE],
    has_gaps: bool,
    keys: [Key; SIZE],
    hashes: [u32; SIZE],
    /// The tokens in each word's bucket, which are the word's own unless it is a miss.
    found: [Packed; SIZE],
    /// With offsets, the number of the word that each belongs to.
    numbers: [u32; SIZE],
    /// A bit for each word that is not in the first slot of its bucket.
    missed: [u8; SIZE / GROUP],
    misses: [u32; SIZE],
    miss_count: usize,
}

impl Batch {
    pub fn new() -> Result<Box<Self>> {
        bytemuck::try_zeroed_box().map_err(|()| Error::out_of_memory())
    }

    /// Starts on another text.
    pub fn rewind(&mut self) {
        (self.cursor, self.has_next_start, self.len) = (Cursor::default(), false, 0);
        self.tokens_done = 0;
    }

    /// Moves on to the next of `words`, if there are any.
    pub fn advance(&mut self, text: &[u8], words: &Words) -> bool {
        let carried = usize::from(self.has_next_start);
        self.starts[0] = self.starts[self.len % SIZE];
        let [starts, ends] =
            words.list(&mut self.cursor, &mut self.starts[carried..SIZE - GROUP], &mut self.ends);
        self.has_gaps = words.has_gaps();
        self.len = if self.has_gaps { ends } else { (carried + starts).saturating_sub(1) };
        self.has_next_start = carried + starts > self.len;
        if self.len == 0 {
            return false;
        }
        self.starts[carried + starts..][..GROUP].fill(0);
        let starts = &self.starts.as_chunks().0[..self.len.div_ceil(GROUP)];
        let ends = if self.has_gaps { &self.ends[..] } else { &self.starts[1..] };
        let (keys, hashes) = (self.keys.as_chunks_mut().0, self.hashes.as_chunks_mut().0);
        assert!(text.len() == words.text_len());
        // SAFETY: each start is zero, or was listed by `words`, which cut a text of this length.
        unsafe { make_keys(text, starts, ends.as_chunks().0, keys, hashes) };
        true
    }

    /// Moves the pieces of words to other buckets than whole words with the same bytes have.
    #[inline(never)]
    pub fn set_pieces_apart(&mut self, words: &Words) {
        if self.has_pieces(words) {
            for at in 0..self.len.min(SIZE - 1) {
                self.hashes[at] ^= u32::from(self.is_piece(at, words)) << BUCKET_SHIFT;
            }
        }
    }

    fn has_pieces(&self, words: &Words) -> bool {
        words.has_inner(self.starts[0] as usize, self.span(self.len - 1)[1])
    }

    /// Numbers the words from `next` on, and moves that past them.
    #[inline(never)]
    pub fn number(&mut self, words: &Words, next: &mut u32) {
        let mut following = *next;
        if !self.has_pieces(words) {
            self.numbers[..self.len]
                .iter_mut()
                .zip(following..)
                .for_each(|(number, own)| *number = own);
            *next += self.len as u32;
            return;
        }
        for (number, &start) in self.numbers.iter_mut().zip(&self.starts[..self.len]) {
            following += u32::from(!words.is_inner(start as usize));
            *number = following - 1;
        }
        *next = following;
    }

    /// Looks every word up, and lists those that are not found: the misses.
    pub fn probe(&mut self, cache: &Cache, words: &Words) {
        let hashes = &self.hashes.as_chunks().0[..self.len.div_ceil(GROUP)];
        fetch(cache, hashes);
        let (keys, found) = (self.keys.as_chunks().0, self.found.as_chunks_mut().0);
        probe_first_slots(cache, hashes, keys, found, &mut self.missed);
        if self.tokens_done < words.tokens().len() {
            self.settle_tokens(words.tokens());
        }
        self.list_misses();
        if self.miss_count > 0 {
            self.probe_misses(cache);
        }
    }

    /// Gives the words that are added tokens their ids, whatever the cache said.
    #[inline(never)]
    fn settle_tokens(&mut self, tokens: &[[u32; 2]]) {
        let mut at = 0;
        for &[start, id] in &tokens[self.tokens_done..] {
            let Some(ahead) = self.starts[at..self.len].iter().position(|&other| other == start)
            else {
                return;
            };
            at += ahead;
            self.found[at] = Packed::single(id, self.span(at)[1] - start as usize);
            self.missed[at / GROUP] &= !(1 << (at % GROUP));
            self.tokens_done += 1;
        }
    }

    #[inline(never)]
    fn list_misses(&mut self) {
        let mut count = 0;
        for (&bits, first) in self.missed.as_chunks().0.iter().zip((0..self.len).step_by(64)) {
            let Some(room) = self.misses[count..].first_chunk_mut() else { break };
            let past_the_end = u64::MAX.unbounded_shl((self.len - first) as u32);
            count += list_bits::<4>(u64::from_le_bytes(bits) & !past_the_end, first as u32, room);
        }
        self.miss_count = count;
    }

    /// Looks the misses up again, in both slots of their buckets.
    #[inline(never)]
    pub fn probe_misses(&mut self, cache: &Cache) {
        let mut count = 0;
        for index in 0..self.miss_count.min(SIZE) {
            let at = self.misses[index] as usize % SIZE;
            let (slots, key) = (cache.slots(self.hashes[at]), self.keys[at]);
            let slot = &slots[usize::from(slots[0].key != key)];
            self.found[at] = slot.tokens;
            self.misses[count % SIZE] = at as u32;
            count += usize::from(slot.key != key);
        }
        self.miss_count = count;
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The places of the words that were not found. A long word never is.
    #[inline]
    pub fn misses(&self) -> impl Iterator<Item = usize> {
        self.misses[..self.miss_count].iter().map(|&at| at as usize)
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
    fn is_piece(&self, at: usize, words: &Words) -> bool {
        let [start, end] = self.span(at);
        words.is_inner(start) | words.is_inner(end)
    }

    #[inline]
    pub fn entry<'a>(&self, at: usize, text: &'a [u8]) -> Entry<'a> {
        let [start, end] = self.span(at);
        let (mut key, mut hash) = (self.keys[at % SIZE], self.hashes[at % SIZE]);
        if end - start > KEY_BYTES {
            // Long words that start alike, as runs of spaces do, are spread by their lengths.
            (key, hash) = (key.unmatchable(), hash ^ ((end - start) as u32) << BUCKET_SHIFT);
        }
        Entry { bytes: &text[start..end], start, key, hash }
    }

    /// The word at `at`, as the model is given it.
    #[inline]
    pub fn word(&self, at: usize, words: &Words) -> Word {
        let span = self.span(at).map(|place| place as u32);
        Word { span, is_piece: self.is_piece(at, words), index: at as u16 }
    }

    /// Adds the tokens of the words in `range`, of which none is a miss.
    #[inline]
    pub fn copy_hits(&self, range: Range<usize>, cache: &Cache, tokens: &mut Tokens) -> Result<()> {
        if range.is_empty() {
            return Ok(());
        }
        let (found, starts) = (&self.found[range.clone()], &self.starts[range.clone()]);
        let append = if cache.has_spans { packed::append::<true> } else { packed::append::<false> };
        append(found, starts, &self.numbers[range], &cache.spill, tokens)
    }

    /// The number of the word that the one at `at` is, or is a piece of.
    pub fn number_of(&self, at: usize) -> u32 {
        self.numbers[at]
    }
}
