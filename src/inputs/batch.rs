//! Rows of tokens, back to back in one vector per column.

use super::options::Detail;
use crate::{Result, Tokens, reserve::TryGrow};
use alloc::vec::Vec;
use core::ops::Range;

/// The word of a template or padding token. As an `i32` it is -1.
pub const NO_WORD: u32 = u32::MAX;

/// The sequence of a template or padding token.
pub const NO_SEQUENCE: i8 = -1;

/// A model's input. Columns beyond the [`Detail`] that was asked for are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// Ids, with spans and words. Template and padding tokens have `[0, 0]` and [`NO_WORD`].
    pub tokens: Tokens,
    /// 0 for padding, and 1 for all else.
    pub attention_mask: Vec<u8>,
    /// The template's type of each token, which tells the model the texts of a pair apart.
    pub type_ids: Vec<u8>,
    /// 1 for template and padding tokens.
    pub special_tokens_mask: Vec<u8>,
    /// 0 for the first text, 1 for its pair, or [`NO_SEQUENCE`].
    pub sequence_ids: Vec<i8>,
    /// Where each row starts, and then where the last one ends.
    pub row_starts: Vec<u32>,
    /// Which input each row came from.
    pub sample_index: Vec<u32>,
    /// The length of every row, if they are padded.
    pub width: Option<usize>,
    pub(super) detail: Detail,
}

impl Batch {
    /// Where each row lies in the columns.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        self.row_starts.windows(2).map(|row| row[0] as usize..row[1] as usize)
    }

    /// Forgets the rows and keeps the room.
    #[inline]
    pub(super) fn reset(&mut self, detail: Detail) {
        self.tokens.clear();
        self.attention_mask.clear();
        self.type_ids.clear();
        self.special_tokens_mask.clear();
        self.sequence_ids.clear();
        self.sample_index.clear();
        self.row_starts.clear();
        self.row_starts.push(0);
        self.width = None;
        self.detail = detail;
    }

    /// Makes this so many `rows` of so many `tokens` in all, for the caller to copy
    /// the rows of other batches into.
    #[doc(hidden)]
    pub fn resize(&mut self, rows: usize, tokens: usize, detail: Detail) -> Result<()> {
        self.reset(detail);
        self.tokens.ids.try_resize(tokens, 0)?;
        self.label(0, 0)?;
        self.row_starts.try_resize(rows.saturating_add(1), 0)?;
        self.sample_index.try_resize(rows, 0)
    }

    /// Fills the other columns for the ids that were just appended.
    pub(super) fn label(&mut self, sequence: i8, type_id: u8) -> Result<()> {
        let len = self.tokens.ids.len();
        if self.detail >= Detail::Masks {
            self.attention_mask.try_resize(len, 1)?;
            self.type_ids.try_resize(len, type_id)?;
            self.special_tokens_mask.try_resize(len, u8::from(sequence == NO_SEQUENCE))?;
        }
        if self.detail == Detail::Offsets {
            self.sequence_ids.try_resize(len, sequence)?;
            // A text's tokens have brought their own.
            self.tokens.spans.try_resize(len, [0, 0])?;
            self.tokens.words.try_resize(len, NO_WORD)?;
        }
        Ok(())
    }

    /// Ends a row that came from the input at `index`.
    pub(super) fn end_row(&mut self, index: usize) -> Result<()> {
        self.row_starts.try_push(self.tokens.ids.len() as u32)?;
        self.sample_index.try_push(index as u32)
    }
}
