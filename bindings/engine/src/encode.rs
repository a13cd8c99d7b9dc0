//! From texts in the inbox to rows that JavaScript copies out.

use crate::call::{Call, with_call};
use crate::state::{Scratch, State, with_state};
use crate::{failure::Outcome, options::Flag};
use crate::{tokenizers::Handle, utf16::Utf16Index};
use subword::inputs::{Batch, Input, NO_SEQUENCE, Sequence};
use subword::{Result, utf8};
use wasm_bindgen::prelude::*;

/// Encodes the text that ends at `text_end`, with any pair up to `end`. Gives the number of tokens,
/// or -1 and keeps the failure, since returning a `Result` would cost the caller an array.
#[wasm_bindgen]
pub fn encode(handle: Handle, flags: u32, text_end: usize, end: usize) -> i32 {
    let outcome = with_call(handle, flags, |call| {
        let pair = call.options.has(Flag::Pairs).then(|| call.inbox.text(text_end..end).into());
        let inputs = [Input { text: call.inbox.text(0..text_end).into(), pair }];
        encode_inputs(call, &inputs, end)
    });
    outcome.map(|tokens| tokens as i32).unwrap_or_else(|failure| {
        with_state(|state| state.failure = Some(failure));
        -1
    })
}

/// Throws the failure that [`encode`] kept.
#[wasm_bindgen(js_name = throwFailure)]
pub fn throw_failure() -> Outcome<()> {
    with_state(|state| state.failure.take()).map_or(Ok(()), Err)
}

/// Refuses the bytes from `start` to `end` unless they are UTF-8. Then they may be taken for text.
#[wasm_bindgen(js_name = checkUtf8)]
pub fn check_utf8(start: usize, end: usize) -> Outcome<()> {
    with_state(|state| Ok(utf8::checked(state.inbox.bytes(start..end)).map(drop)?))
}

/// The `inputs` lie in the inbox, up to `end`.
#[inline(always)]
pub fn encode_inputs(call: Call, inputs: &[Input], end: usize) -> Outcome<usize> {
    let Call { tokenizer, options, inbox, scratch: Scratch { batch, utf16, .. } } = call;
    match options.has(Flag::Unpadded) {
        true => tokenizer.encode_unpadded_into(inputs, &options.for_encoding(), batch)?,
        false => tokenizer.encode_batch_into(inputs, &options.for_encoding(), batch)?,
    }
    if options.has(Flag::Offsets) {
        offsets_to_utf16(batch, inputs, inbox.text(0..end), utf16)?;
    }
    Ok(batch.tokens.ids.len())
}

/// `all` holds every text of `inputs`, so that one index serves them.
fn offsets_to_utf16(
    batch: &mut Batch,
    inputs: &[Input],
    all: &str,
    index: &mut Utf16Index,
) -> Result<()> {
    index.build(all)?;
    let origin = |text: &str| (text.as_ptr().addr() - all.as_ptr().addr()) as u32;
    for (row, &sample) in batch.row_starts.windows(2).zip(&batch.sample_index) {
        let (row, input) = (row[0] as usize..row[1] as usize, inputs[sample as usize]);
        if let Input { text: Sequence::Text(text), pair: None } = input {
            index.convert(batch.tokens.spans[row].as_flattened_mut(), origin(text));
            continue;
        }
        for at in row.filter(|&at| batch.sequence_ids[at] != NO_SEQUENCE) {
            let sequence = input.sequence(batch.sequence_ids[at] as usize);
            index.convert(
                &mut batch.tokens.spans[at],
                origin(sequence.text_of(batch.tokens.words[at])),
            );
        }
    }
    Ok(())
}

/// The columns of the last batch.
#[wasm_bindgen]
pub enum Column {
    Ids,
    AttentionMask,
    TypeIds,
    SpecialTokensMask,
    Offsets,
    WordIds,
    SequenceIds,
    RowStarts,
    SampleIndex,
}

/// Where a column of the last batch lies.
#[wasm_bindgen(js_name = addressOf)]
pub fn address_of(column: Column) -> *const u8 {
    with_state(|State { scratch: Scratch { batch, .. }, .. }| match column {
        Column::Ids => batch.tokens.ids.as_ptr().cast(),
        Column::AttentionMask => batch.attention_mask.as_ptr(),
        Column::TypeIds => batch.type_ids.as_ptr(),
        Column::SpecialTokensMask => batch.special_tokens_mask.as_ptr(),
        Column::Offsets => batch.tokens.spans.as_ptr().cast(),
        Column::WordIds => batch.tokens.words.as_ptr().cast(),
        Column::SequenceIds => batch.sequence_ids.as_ptr().cast(),
        Column::RowStarts => batch.row_starts.as_ptr().cast(),
        Column::SampleIndex => batch.sample_index.as_ptr().cast(),
    })
}

/// The number of rows in the last batch.
#[wasm_bindgen(js_name = rowCount)]
pub fn row_count() -> usize {
    with_state(|state| state.scratch.batch.rows().len())
}

/// The width of the last batch, if it is padded.
#[wasm_bindgen(js_name = paddedWidth)]
pub fn padded_width() -> Option<usize> {
    with_state(|state| state.scratch.batch.width)
}
