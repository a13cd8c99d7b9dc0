//! Fills rows to one width.

use super::{
    batch::{Batch, NO_SEQUENCE, NO_WORD},
    options::{Detail, EncodeOptions, Padding},
};
use crate::error::{bail, error};
use crate::{Result, Tokenizer, limits::MAX_BATCH_TOKENS, reserve::TryGrow, spec::Side};
use alloc::vec::Vec;

/// The padding of one call, with every default settled.
#[derive(Clone, Copy, Debug)]
pub struct Pad {
    /// The token that fills.
    pub id: u32,
    /// Its type id.
    pub type_id: u8,
    /// Which end is filled.
    pub side: Side,
    /// The width, or `None` for that of the longest row.
    pub width: Option<usize>,
    /// The width is rounded up to a multiple of this.
    pub multiple_of: usize,
}

pub(super) fn default_id(tokenizer: &Tokenizer) -> Result<u32> {
    let settings = &tokenizer.spec().settings;
    let id_of = |role: &Option<_>| tokenizer.token_to_id(Option::as_deref(role)?);
    id_of(&settings.roles.pad)
        .or(settings.padding.as_ref().map(|stored| stored.id))
        .or_else(|| id_of(&settings.roles.eos))
        .ok_or_else(|| {
            error!(InvalidArgument, option = "pad_token", "the model has no pad token or end token")
        })
}

impl Pad {
    /// Settles the padding for at least so many `rows`, and refuses what cannot be met.
    pub fn plan(
        tokenizer: &Tokenizer,
        options: &EncodeOptions,
        rows: usize,
    ) -> Result<Option<Self>> {
        let Some(padding) = options.padding else { return Ok(None) };
        let settings = &tokenizer.spec().settings;
        let stored = settings.padding.as_ref();
        let mut pad = Self {
            width: None,
            multiple_of: options.pad_to_multiple_of.unwrap_or(1).max(1) as usize,
            side: options.padding_side.unwrap_or(settings.padding_side),
            id: options.pad_token.map_or_else(|| default_id(tokenizer), Ok)?,
            type_id: settings.pad_type_id.or(stored.map(|stored| stored.type_id)).unwrap_or(0),
        };
        if options.strategy().is_some() {
            let (length, multiple) =
                (options.truncation_length(tokenizer.spec())?, pad.multiple_of);
            if !length.is_multiple_of(multiple) {
                bail!(
                    InvalidArgument,
                    option = "pad_to_multiple_of",
                    "padding to a multiple of {multiple} would undo truncation to {length}; \
                     make that length such a multiple"
                );
            }
        }
        if padding == Padding::MaxLength {
            let stated = settings.model_max_length.or(stored.and_then(|stored| stored.length));
            let length = options.length_or(stated, "padding to \"max_length\"")?;
            pad.width = Some(pad.round_up(length, rows)?);
        }
        Ok(Some(pad))
    }

    /// The width that holds `length` tokens, if so many `rows` of it are within the limit.
    fn round_up(&self, length: usize, rows: usize) -> Result<usize> {
        let width = length.checked_next_multiple_of(self.multiple_of).unwrap_or(usize::MAX);
        if width.saturating_mul(rows) > MAX_BATCH_TOKENS {
            bail!(
                LimitExceeded,
                "{rows} padded rows of {width} tokens pass the limit of {MAX_BATCH_TOKENS} tokens \
                 in a batch; truncate, or encode fewer texts at a time"
            );
        }
        Ok(width)
    }

    /// Fills the rows of `batch` to one width.
    pub fn apply(&self, batch: &mut Batch) -> Result<()> {
        let longest = batch.rows().map(|row| row.len()).max().unwrap_or(0);
        let width = self.round_up(self.width.unwrap_or(longest), batch.rows().len())?;
        if longest > width {
            bail!(
                InvalidArgument,
                option = "truncation",
                "a row of {longest} tokens is longer than the {width} to pad to; \
                 truncate it, or pad to more"
            );
        }
        let starts = &batch.row_starts;
        self.spread(&mut batch.tokens.ids, starts, width, self.id)?;
        if batch.detail >= Detail::Masks {
            self.spread(&mut batch.attention_mask, starts, width, 0)?;
            self.spread(&mut batch.type_ids, starts, width, self.type_id)?;
            self.spread(&mut batch.special_tokens_mask, starts, width, 1)?;
        }
        if batch.detail == Detail::Offsets {
            self.spread(&mut batch.tokens.spans, starts, width, [0, 0])?;
            self.spread(&mut batch.tokens.words, starts, width, NO_WORD)?;
            self.spread(&mut batch.sequence_ids, starts, width, NO_SEQUENCE)?;
        }
        for (row, start) in batch.row_starts.iter_mut().enumerate() {
            *start = (row * width) as u32;
        }
        batch.width = Some(width);
        Ok(())
    }

    /// Moves the rows of a column apart in place, the last first so that none is overwritten.
    fn spread<T: Copy>(
        &self,
        column: &mut Vec<T>,
        starts: &[u32],
        width: usize,
        filler: T,
    ) -> Result<()> {
        column.try_resize((starts.len() - 1) * width, filler)?;
        for (row, from) in starts.windows(2).enumerate().rev() {
            let from = from[0] as usize..from[1] as usize;
            let indent = if self.side == Side::Left { width - from.len() } else { 0 };
            let to = row * width + indent;
            column.copy_within(from.clone(), to);
            // All is filler but what the rows have left behind, so only that is wiped.
            column[from.start..from.end.min(to)].fill(filler);
        }
        Ok(())
    }
}
