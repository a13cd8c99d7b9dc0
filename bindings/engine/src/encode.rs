//! From texts in the inbox to rows that JavaScript copies out.

use crate::call::{Call, with_call};
use crate::state::{Scratch, State, with_state};
use crate::{choices::Side, failure::Outcome, host::record, inbox::ranges, options::Flag};
use crate::{tokenizers::Handle, utf16::Utf16Index};
use subword::inputs::{Batch, Input, NO_SEQUENCE};
use subword::{Result, reserve::with_room};
use wasm_bindgen::prelude::*;

/// Encodes the text that ends at `text_end`, with any pair up to `end`. Gives the number of tokens,
/// or -1 and keeps the failure, since returning a `Result` would cost the caller an array.
#[wasm_bindgen]
pub fn encode(handle: Handle, flags: u32, text_end: usize, end: usize) -> i32 {
    let outcome = with_call(handle, flags, |call| {
        let pair = call.options.has(Flag::Pairs).then(|| call.inbox.text(text_end..end));
        let inputs = [Input { text: call.inbox.text(0..text_end), pair }];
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

/// Encodes the texts that end at `ends`, and gives the number of tokens.
#[wasm_bindgen(js_name = encodeBatch)]
pub fn encode_batch(handle: Handle, flags: u32, ends: &[usize]) -> Outcome<usize> {
    with_call(handle, flags, |call| {
        let mut texts = ranges(ends).map(|range| call.inbox.text(range));
        let mut inputs = with_room(ends.len())?;
        while let Some(text) = texts.next() {
            let pair = if call.options.has(Flag::Pairs) { texts.next() } else { None };
            inputs.push(Input { text, pair });
        }
        encode_inputs(call, &inputs, ends.last().copied().unwrap_or(0))
    })
}

/// Encodes the pieces that end at `ends` as one text, in which no added token may overlap a piece
/// at an odd place. Gives the number of tokens.
#[wasm_bindgen(js_name = encodePieces)]
pub fn encode_pieces(handle: Handle, flags: u32, ends: &[usize]) -> Outcome<usize> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let mut plain = with_room(ends.len() / 2)?;
        plain.extend(ranges(ends).skip(1).step_by(2).filter(|range| !range.is_empty()));
        let mut options = options.for_encoding();
        options.plain = &plain;
        let text = inbox.text(0..ends.last().copied().unwrap_or(0));
        tokenizer.encode_batch_into(&[text.into()], &options, &mut scratch.batch)?;
        Ok(scratch.batch.tokens.ids.len())
    })
}

/// The `inputs` lie in the inbox, up to `end`.
#[inline(always)]
fn encode_inputs(call: Call, inputs: &[Input], end: usize) -> Outcome<usize> {
    let Call { tokenizer, options, inbox, scratch: Scratch { batch, utf16, .. } } = call;
    tokenizer.encode_batch_into(inputs, &options.for_encoding(), batch)?;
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
        let mut spans = &mut batch.tokens.spans[row.clone()];
        if input.pair.is_none() {
            index.convert(spans.as_flattened_mut(), origin(input.text));
            continue;
        }
        for run in batch.sequence_ids[row].chunk_by(PartialEq::eq) {
            let run_spans = spans.split_off_mut(..run.len()).unwrap_or_default();
            if run[0] != NO_SEQUENCE {
                index
                    .convert(run_spans.as_flattened_mut(), origin(input.sequence(run[0] as usize)));
            }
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

/// How many tokens of a text a call with these options looks at, if not all.
#[wasm_bindgen(js_name = tokensNeeded)]
pub fn tokens_needed(handle: Handle, flags: u32) -> Outcome<Option<usize>> {
    with_call(handle, flags, |call| {
        Ok(call.tokenizer.tokens_needed(&call.options.for_encoding())?)
    })
}

/// Counts the tokens of the text that ends at `end`, with no template, truncation or padding.
#[wasm_bindgen(js_name = countBare)]
pub fn count_bare(handle: Handle, flags: u32, end: usize) -> Outcome<usize> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let tokens = &mut scratch.batch.tokens;
        tokens.clear();
        tokenizer.tokenize_into(inbox.text(0..end), &options.for_text(), tokens)?;
        Ok(tokens.ids.len())
    })
}

/// What a call with these options pads with, if it does.
#[wasm_bindgen(
    js_name = paddingOf,
    unchecked_return_type = "{ id: number; typeId: number; side: Side } | undefined"
)]
pub fn padding_of(handle: Handle, flags: u32) -> Outcome<JsValue> {
    with_call(handle, flags, |Call { tokenizer, options, .. }| {
        let pad = tokenizer.plan_padding(&options.for_encoding(), 0)?;
        Ok(JsValue::from(pad.map(|pad| {
            let side = Side::from(pad.side).into();
            record(&[("id", pad.id.into()), ("typeId", pad.type_id.into()), ("side", side)])
        })))
    })
}
