use crate::{Result, error::bail, limits::MAX_ID};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Marks an id that no token has. An empty token is something else, and does occur.
const HOLE: u32 = 1 << 31;

/// The spelling of each id, back to back in one string.
///
/// Spellings are those of tokenizer.json: a byte-level vocabulary has `Ġaward`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocab {
    text: String,
    ends: Vec<u32>,
    holes: u32,
    longest: usize,
}

impl Vocab {
    /// An empty vocabulary with room for so many tokens, and bytes of them all together.
    pub fn with_capacity(tokens: usize, bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            ends: Vec::with_capacity(tokens),
            holes: 0,
            longest: 0,
        }
    }

    /// Gives `token` the next id, and returns it.
    pub fn push(&mut self, token: &str) -> Result<u32> {
        self.text.push_str(token);
        self.close(0)
    }

    /// Gives the next id to the spellings of `left` and `right` joined, if both exist and there
    /// is an id to give.
    #[inline(never)]
    pub fn push_joined(&mut self, left: u32, right: u32) -> Option<u32> {
        for part in [self.range(left)?, self.range(right)?] {
            self.text.extend_from_within(part);
        }
        self.close(0).ok()
    }

    /// Gives back unused room.
    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    /// Leaves the next id unused.
    pub fn push_hole(&mut self) -> Result<u32> {
        self.close(HOLE)
    }

    fn close(&mut self, flag: u32) -> Result<u32> {
        let id = self.len();
        if id > MAX_ID {
            bail!(LimitExceeded, "the vocabulary has ids above {MAX_ID}, the highest allowed");
        }
        let start = self.ends.last().map_or(0, |end| end & !HOLE);
        self.longest = self.longest.max(self.text.len() - start as usize);
        self.holes += u32::from(flag == HOLE);
        self.ends.push(self.text.len() as u32 | flag);
        Ok(id)
    }

    /// The highest id plus one.
    pub fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The number of ids that have a token.
    pub fn count(&self) -> u32 {
        self.len() - self.holes
    }

    /// The bytes of the longest spelling.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The bytes of all the spellings together.
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Whether there are no ids.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The spelling of `id`.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        self.text.get(self.range(id)?)
    }

    /// The text from the start of the spelling of `id` on, and the length of that spelling.
    #[inline]
    pub(crate) fn text_from(&self, id: u32) -> (&[u8], usize) {
        let range = self.range(id).unwrap_or_default();
        (&self.text.as_bytes()[range.start..], range.len())
    }

    #[inline]
    fn range(&self, id: u32) -> Option<Range<usize>> {
        let end = *self.ends.get(id as usize).filter(|&end| end & HOLE == 0)?;
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize] & !HOLE);
        Some(start as usize..end as usize)
    }

    /// Finds one token, where a [`VocabIndex`] would cost more than a search.
    #[inline(never)]
    pub fn find(&self, token: &str) -> Option<u32> {
        (0..self.len()).rfind(|&id| self.get(id) == Some(token))
    }

    /// Each id that has a token, with its spelling, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        let mut start = 0;
        (0..).zip(&self.ends).filter_map(move |(id, &end)| {
            let range = core::mem::replace(&mut start, end & !HOLE) as usize..end as usize;
            // SAFETY: whole strings are appended, and `ends` has the text's length after each.
            (end & HOLE == 0).then(|| (id, unsafe { self.text.get_unchecked(range) }))
        })
    }
}
