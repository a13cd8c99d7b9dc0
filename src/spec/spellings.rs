//! Strings by id, back to back.

use crate::{
    Result,
    error::bail,
    limits::{MAX_FILE_BYTES, MAX_ID},
    reserve::Reserve,
};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Marks the end of an id that no token has. An empty token is something else, and does occur.
const HOLE: u32 = 1 << 31;

/// A byte-level spelling takes up to twice the bytes that its file does.
const MAX_BYTES: usize = 2 * MAX_FILE_BYTES;

/// What a [`Vocab`](super::Vocab) holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spellings {
    text: String,
    /// The length of `text` after each id, which is below [`HOLE`].
    ends: Vec<u32>,
}

impl Spellings {
    pub fn with_capacity(tokens: usize, bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(tokens) }
    }

    /// Gives the next id to `token`, or with `None` leaves it unused. A refusal changes nothing.
    #[inline]
    pub fn push(&mut self, token: Option<&str>) -> Result<()> {
        let text = token.unwrap_or_default();
        if self.ends.len() > MAX_ID as usize {
            bail!(LimitExceeded, "the vocabulary has ids above {MAX_ID}, the highest allowed");
        }
        if text.len() > MAX_BYTES - self.text.len() {
            bail!(LimitExceeded, "the vocabulary's tokens have over {MAX_BYTES} bytes in all");
        }
        self.text.make_room(text.len())?;
        self.ends.make_room(1)?;
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32 | if token.is_none() { HOLE } else { 0 });
        Ok(())
    }

    /// Gives the next id to the spellings of `parts` joined, if they exist and there is room.
    #[inline]
    pub fn push_joined(&mut self, parts: [u32; 2]) -> Option<()> {
        let [left, right] = [self.range(parts[0])?, self.range(parts[1])?];
        if left.len() + right.len() > MAX_BYTES - self.text.len() {
            return None;
        }
        for part in [left, right] {
            // SAFETY: `part` is a whole spelling, and only its bytes stay appended.
            append_within(unsafe { self.text.as_mut_vec() }, part);
        }
        self.ends.push(self.text.len() as u32);
        Some(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        self.text.get(self.range(id)?)
    }

    /// The text from the start of the spelling of `id` on, and the length of that spelling.
    #[inline]
    pub fn text_from(&self, id: u32) -> (&[u8], usize) {
        let range = self.range(id).unwrap_or_default();
        (&self.text.as_bytes()[range.start..], range.len())
    }

    #[inline]
    fn range(&self, id: u32) -> Option<Range<usize>> {
        let end = *self.ends.get(id as usize).filter(|&end| end & HOLE == 0)?;
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize] & !HOLE);
        Some(start as usize..end as usize)
    }

    /// The tokens that are one character, in order.
    #[inline(never)]
    pub fn single_chars(&self) -> Vec<(u32, char)> {
        self.iter().filter_map(|(id, token)| Some((id, token.parse().ok()?))).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        let mut start = 0;
        (0..).zip(&self.ends).filter_map(move |(id, &end)| {
            let range = core::mem::replace(&mut start, end & !HOLE) as usize..end as usize;
            // SAFETY: whole strings are appended, and `ends` has the text's length after each,
            // which `MAX_BYTES` keeps from overflowing.
            (end & HOLE == 0).then(|| (id, unsafe { self.text.get_unchecked(range) }))
        })
    }
}

/// Copying 16 bytes and taking some back is far quicker than a short copy, above all in wasm.
#[inline(always)]
fn append_within(text: &mut Vec<u8>, part: Range<usize>) {
    match text[part.start..].first_chunk::<16>() {
        Some(&window) if part.len() <= window.len() => {
            text.extend(window);
            text.truncate(text.len() - window.len() + part.len());
        }
        _ => text.extend_from_within(part),
    }
}
