//! What one step hands to the next.

use super::limit::check_length;
use crate::{Result, limits::MAX_TEXT_BYTES};
use alloc::vec::Vec;

/// A stretch of a list of tokens. The first may have begun earlier, and the last may go on later.
#[derive(Clone, Debug, Default)]
pub(super) struct Pieces {
    bytes: Vec<u8>,
    /// Where in `bytes` tokens end.
    ends: Vec<usize>,
}

impl Pieces {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// Lengthens the current token. Past the limit it stops growing, which `check` reports.
    pub fn push(&mut self, bytes: &[u8]) {
        if self.bytes.len() <= MAX_TEXT_BYTES {
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub fn end_token(&mut self) {
        self.ends.push(self.bytes.len());
    }

    pub fn check(&self) -> Result<()> {
        check_length(self.bytes.len())
    }

    /// All the tokens, joined.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Each token's bytes, and whether it ends there. Only one that ends can be empty.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], bool)> {
        let (mut start, mut ends) = (0, self.ends.iter());
        core::iter::from_fn(move || {
            let end = ends.next().copied();
            let piece = &self.bytes[start..end.unwrap_or(self.bytes.len())];
            start += piece.len();
            (end.is_some() || !piece.is_empty()).then_some((piece, end.is_some()))
        })
    }
}
