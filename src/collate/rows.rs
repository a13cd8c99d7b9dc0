//! The batch that collating starts from.

use crate::{Result, error::bail, inputs::Batch};
use core::ops::Range;

/// The columns of a batch that collating reads.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// Each token's id.
    pub ids: &'a [u32],
    /// 1 for template and padding tokens.
    pub special_tokens_mask: &'a [u8],
    /// The number of each token's word. Empty if it is not known.
    pub words: &'a [u32],
    /// Which text of a pair each token is from. Empty if it is not known.
    pub sequence_ids: &'a [i8],
    /// 1 for the tokens of a chat that the model is to learn. Empty if the rows are not chats.
    pub assistant_mask: &'a [u8],
    /// Where each row starts, and then where the last one ends.
    pub row_starts: &'a [u32],
}

impl<'a> From<&'a Batch> for Rows<'a> {
    fn from(batch: &'a Batch) -> Self {
        Self {
            ids: &batch.tokens.ids,
            special_tokens_mask: &batch.special_tokens_mask,
            words: &batch.tokens.words,
            sequence_ids: &batch.sequence_ids,
            assistant_mask: &[],
            row_starts: &batch.row_starts,
        }
    }
}

impl Rows<'_> {
    /// Where each row lies, once the columns are known to agree.
    pub(super) fn ranges(&self) -> Result<impl Iterator<Item = Range<usize>>> {
        let len = self.ids.len();
        let agree = self.special_tokens_mask.len() == len
            && [0, len].contains(&self.words.len())
            && [0, len].contains(&self.sequence_ids.len())
            && [0, len].contains(&self.assistant_mask.len())
            && self.row_starts.is_sorted()
            && self.row_starts.first() == Some(&0)
            && self.row_starts.last() == Some(&(len as u32));
        if !agree {
            bail!(
                InvalidArgument,
                "the batch's columns differ in length; pass it as it was encoded"
            );
        }
        Ok(self.row_starts.windows(2).map(|row| row[0] as usize..row[1] as usize))
    }
}
