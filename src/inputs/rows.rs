//! Makes the rows of a batch, before any padding.

use super::{
    batch::Batch, input::Input, options::EncodeOptions, template::Frame, truncation::Truncator,
};
use crate::{Result, Tokenizer, Tokens};
use core::ops::Range;

/// Makes `batch` the rows of the `inputs` in `range`.
pub(super) fn fill(
    tokenizer: &Tokenizer,
    inputs: &[Input],
    range: Range<usize>,
    options: &EncodeOptions,
    batch: &mut Batch,
) -> Result<()> {
    let has_pairs = inputs[range.clone()].iter().any(|input| input.pair.is_some());
    let truncator = Truncator::plan(tokenizer, options, has_pairs)?;
    let mut uncut = [Tokens::default(), Tokens::default()];
    batch.reset(options.detail);
    for (index, input) in range.clone().zip(&inputs[range]) {
        if let Some(truncator) = &truncator {
            truncator.push_windows(input, index, &mut uncut, batch)?;
            continue;
        }
        // With nothing to cut, the engine writes straight between the template's tokens.
        let frame = Frame::new(tokenizer.spec(), options, input.pair.is_some());
        frame.push_row(index, batch, &mut |sequence, tokens| {
            input.sequence(sequence).tokenize(tokenizer, &options.for_text(index, sequence), tokens)
        })?;
    }
    Ok(())
}
