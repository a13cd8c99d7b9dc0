//! Joins documents into rows of one length, so that no computation is spent on padding.

use super::{mask::IGNORED, rows::Rows};
use crate::{Result, error::bail, inputs::NO_WORD, limits::MAX_BATCH_TOKENS};
use crate::{reserve::filled, setters::setters};
use alloc::vec::Vec;
use core::ops::Range;

/// How to [`pack`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PackOptions {
    /// Tokens in each row.
    pub length: u32,
    /// Follows each document, unless its template already ends with it. Chats need none.
    pub separator_id: Option<u32>,
    /// Fills the end of the last row.
    pub pad_id: u32,
}

impl PackOptions {
    /// Rows of `length` tokens, the last of them filled with `pad_id`, and no separator.
    pub fn new(length: u32, pad_id: u32) -> Self {
        Self { length, separator_id: None, pad_id }
    }

    setters! {
        ; ?separator_id: u32,
    }
}

/// Rows of one length, back to back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packed {
    /// Every document's tokens in order, running on from row to row.
    pub ids: Vec<u32>,
    /// 0 for padding, and 1 for all else.
    pub attention_mask: Vec<u8>,
    /// 1 for template, separator and padding tokens.
    pub special_tokens_mask: Vec<u8>,
    /// The number of each token's word in its document. Empty if the documents came without.
    pub words: Vec<u32>,
    /// Counts from 0 at the start of each document and of each row.
    pub position_ids: Vec<u32>,
    /// Numbers the documents within each row from 1. Padding has 0.
    pub segment_ids: Vec<u32>,
    /// The document that each row starts in.
    pub sample_index: Vec<u32>,
    /// Each id under the assistant's mask, and [`IGNORED`] elsewhere. Empty if there was no mask.
    pub labels: Vec<i32>,
}

/// Packs `documents`, which are unpadded rows. No token is lost.
pub fn pack(documents: &Rows, options: &PackOptions) -> Result<Packed> {
    let Rows { ids, special_tokens_mask, words, assistant_mask, .. } = *documents;
    let is_closed =
        |last: usize| Some(ids[last]) == options.separator_id && special_tokens_mask[last] != 0;
    let separator_after = |row: &Range<usize>| {
        options.separator_id.filter(|_| !row.clone().next_back().is_some_and(is_closed))
    };
    let length = options.length as usize;
    let tokens = ids.len() + documents.ranges()?.filter_map(|row| separator_after(&row)).count();
    let Some(size @ ..=MAX_BATCH_TOKENS) = tokens.checked_next_multiple_of(length) else {
        bail!(
            LimitExceeded,
            "{tokens} tokens in rows of {length} do not fit the limit of {MAX_BATCH_TOKENS} in a \
             batch; pack fewer texts at a time, or choose another length"
        );
    };

    let mut packed = Packed {
        ids: filled(options.pad_id, size)?,
        attention_mask: filled(0, size)?,
        special_tokens_mask: filled(1, size)?,
        words: filled(NO_WORD, if words.is_empty() { 0 } else { size })?,
        position_ids: filled(0, size)?,
        segment_ids: filled(0, size)?,
        sample_index: Vec::new(),
        labels: filled(IGNORED, if assistant_mask.is_empty() { 0 } else { size })?,
    };
    packed.attention_mask[..tokens].fill(1);
    let (mut at, mut segment) = (0, 0);
    for (document, from) in (0..).zip(documents.ranges()?) {
        let (to, separator) = (at..at + from.len(), separator_after(&from));
        packed.ids[to.clone()].copy_from_slice(&ids[from.clone()]);
        packed.special_tokens_mask[to.clone()].copy_from_slice(&special_tokens_mask[from.clone()]);
        for (to, from) in to.clone().zip(from.clone()).take(assistant_mask.len()) {
            if assistant_mask[from] != 0 {
                packed.labels[to] = ids[from] as i32;
            }
        }
        if !words.is_empty() {
            packed.words[to.clone()].copy_from_slice(&words[from]);
        }
        if let Some(id) = separator {
            packed.ids[to.end] = id;
        }
        // The document has a segment in each row that it reaches.
        let end = to.end + usize::from(separator.is_some());
        while at < end {
            if at % length == 0 {
                packed.sample_index.push(document);
                segment = 0;
            }
            segment += 1;
            let places = at..end.min((at + 1).next_multiple_of(length));
            at = places.end;
            packed.segment_ids[places.clone()].fill(segment);
            (0..).zip(&mut packed.position_ids[places]).for_each(|(n, position)| *position = n);
        }
    }
    Ok(packed)
}
