//! What the engine writes its results into.

use crate::{Result, reserve::Reserve};
use alloc::vec::Vec;

/// Where a token came from: `[start, end]`, in bytes.
pub type Span = [u32; 2];

/// The tokens of plain text, before any template, truncation or padding. Reuse one between calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    /// Each token's id.
    pub ids: Vec<u32>,
    /// Each token's whole characters in the caller's text. Empty unless offsets were asked for.
    pub spans: Vec<Span>,
    /// The number of each token's word, from 0. Empty unless offsets were asked for.
    pub words: Vec<u32>,
}

impl Tokens {
    /// Forgets the tokens and keeps the room.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Makes room for `count` more ids, and with `offsets` for their spans and words.
    #[inline]
    pub(crate) fn make_room(&mut self, count: usize, offsets: bool) -> Result<()> {
        if offsets {
            self.spans.make_room(count)?;
            self.words.make_room(count)?;
        }
        self.ids.make_room(count)
    }

    /// Keeps the first `len` tokens.
    pub fn truncate(&mut self, len: usize) {
        self.ids.truncate(len);
        self.spans.truncate(len);
        self.words.truncate(len);
    }
}
