//! What the engine writes its results into.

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

    /// Keeps the first `len` tokens.
    pub fn truncate(&mut self, len: usize) {
        self.ids.truncate(len);
        self.spans.truncate(len);
        self.words.truncate(len);
    }
}
