//! From texts in the inbox to rows that JavaScript copies out.

use crate::failure::Outcome;
use crate::inbox::ranges;
use crate::options::Flag;
use crate::state::{Handle, Scratch, State, with_state};
use crate::utf16::Utf16Index;
use subword::inputs::{Batch, Input, NO_SEQUENCE};
use subword::spec::Side;
use wasm_bindgen::prelude::*;

/// Encodes the text that ends at `text_end`, with any pair up to `end`. Gives the number of tokens,
/// or -1 and keeps the failure, since returning a `Result` would cost the caller an array.
#[wasm_bindgen]
pub fn encode(handle: Handle, flags: u32, text_end: usize, end: usize) -> i32 {
    with_state(|State { tokenizers, options, scratch, failure }| {
        let Scratch { inbox, batch, utf16, .. } = scratch;
        let pair = Flag::Pairs.is_in(flags).then(|| inbox.text(text_end..end));
        let inputs = [Input { text: inbox.text(0..text_end), pair }];
        let options = options.for_encoding(flags);
        if let Err(error) = tokenizers.get(handle).encode_batch_into(&inputs, &options, batch) {
            *failure = Some(error);
            return -1;
        }
        if Flag::Offsets.is_in(flags) {
            offsets_to_utf16(batch, &inputs, inbox.text(0..end), utf16);
        }
        batch.tokens.ids.len() as i32
    })
}

/// Throws the failure that [`encode`] kept.
#[wasm_bindgen(js_name = throwFailure)]
pub fn throw_failure() -> Outcome<()> {
    with_state(|state| state.failure.take()).map_or(Ok(()), |error| Err(error.into()))
}

/// Encodes the texts that end at `ends`, and gives the number of tokens.
#[wasm_bindgen(js_name = encodeBatch)]
pub fn encode_batch(handle: Handle, flags: u32, ends: &[usize]) -> Outcome<usize> {
    with_state(|State { tokenizers, options, scratch, .. }| {
        let Scratch { inbox, batch, utf16, .. } = scratch;
        let mut texts = ranges(ends).map(|range| inbox.text(range));
        let mut inputs = Vec::with_capacity(ends.len());
        while let Some(text) = texts.next() {
            let pair = if Flag::Pairs.is_in(flags) { texts.next() } else { None };
            inputs.push(Input { text, pair });
        }
        tokenizers.get(handle).encode_batch_into(&inputs, &options.for_encoding(flags), batch)?;
        if Flag::Offsets.is_in(flags) {
            let all = inbox.text(0..ends.last().copied().unwrap_or(0));
            offsets_to_utf16(batch, &inputs, all, utf16);
        }
        Ok(batch.tokens.ids.len())
    })
}

/// `all` holds every text of `inputs`, so that one index serves them.
fn offsets_to_utf16(batch: &mut Batch, inputs: &[Input], all: &str, index: &mut Utf16Index) {
    index.build(all);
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

/// How many tokens of a text a call with these `flags` looks at, if not all.
#[wasm_bindgen(js_name = tokensNeeded)]
pub fn tokens_needed(handle: Handle, flags: u32) -> Outcome<Option<usize>> {
    with_state(|State { tokenizers, options, .. }| {
        Ok(tokenizers.get(handle).tokens_needed(&options.for_encoding(flags))?)
    })
}

/// Counts the tokens of the text that ends at `end`, with no template, truncation or padding.
#[wasm_bindgen(js_name = countBare)]
pub fn count_bare(handle: Handle, flags: u32, end: usize) -> Outcome<usize> {
    with_state(|State { tokenizers, options, scratch, .. }| {
        let (text, tokens) = (scratch.inbox.text(0..end), &mut scratch.batch.tokens);
        tokens.clear();
        tokenizers.get(handle).tokenize_into(text, &options.for_text(flags), tokens)?;
        Ok(tokens.ids.len())
    })
}

/// What a call with these `flags` pads with, if it does: `[id, type id, 1 for the left]`.
#[wasm_bindgen(js_name = paddingOf)]
pub fn padding_of(handle: Handle, flags: u32) -> Outcome<Option<Vec<u32>>> {
    with_state(|State { tokenizers, options, .. }| {
        let pad = tokenizers.get(handle).plan_padding(&options.for_encoding(flags), 0)?;
        Ok(pad.map(|pad| vec![pad.id, pad.type_id.into(), (pad.side == Side::Left).into()]))
    })
}
