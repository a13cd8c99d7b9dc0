//! Packing and masking. Each gives its columns in an array, in the order of the core's fields.

use crate::{call::with_tokenizer, failure::Outcome, tokenizers::Handle};
use js_sys::{Array, Int32Array, Uint8Array, Uint32Array};
use subword::collate::{self, MaskOptions, PackOptions, Rows};
use wasm_bindgen::prelude::*;

/// Joins the rows of a batch into rows of `length` tokens.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "numbers and slices cross into wasm without glue")]
pub fn pack(
    ids: &[u32],
    special_tokens_mask: &[u8],
    words: &[u32],
    assistant_mask: &[u8],
    row_starts: &[u32],
    length: u32,
    separator_id: Option<u32>,
    pad_id: u32,
) -> Outcome<Array> {
    let rows =
        Rows { ids, special_tokens_mask, words, sequence_ids: &[], assistant_mask, row_starts };
    let packed =
        collate::pack(&rows, &PackOptions::new(length, pad_id).separator_id(separator_id))?;
    let bytes = |column: &[u8]| JsValue::from(Uint8Array::from(column));
    let numbers = |column: &[u32]| JsValue::from(Uint32Array::from(column));
    Ok(Array::from_iter([
        numbers(&packed.ids),
        bytes(&packed.attention_mask),
        bytes(&packed.special_tokens_mask),
        numbers(&packed.words),
        numbers(&packed.position_ids),
        numbers(&packed.segment_ids),
        numbers(&packed.sample_index),
        Int32Array::from(&packed.labels[..]).into(),
    ]))
}

/// Chooses tokens of a batch for a masked language model to predict.
#[wasm_bindgen(js_name = maskTokens)]
#[expect(clippy::too_many_arguments, reason = "numbers and slices cross into wasm without glue")]
pub fn mask_tokens(
    handle: Handle,
    ids: &[u32],
    special_tokens_mask: &[u8],
    words: &[u32],
    sequence_ids: &[i8],
    row_starts: &[u32],
    mask_id: u32,
    probability: f64,
    mask_share: f64,
    random_share: f64,
    whole_words: bool,
    seed: f64,
) -> Outcome<Array> {
    let rows =
        Rows { ids, special_tokens_mask, words, sequence_ids, assistant_mask: &[], row_starts };
    let options = MaskOptions::new(mask_id, seed as u64)
        .probability(probability)
        .mask_share(mask_share)
        .random_share(random_share)
        .whole_words(whole_words);
    let masked = with_tokenizer(handle, |tokenizer| tokenizer.mask_tokens(&rows, &options))?;
    Ok(Array::of2(&Uint32Array::from(&masked.ids[..]), &Int32Array::from(&masked.labels[..])))
}
