//! Decoding rows, bytes, spelled tokens and streams. Ids are the first `count` of the inbox.

use crate::call::{Call, with_call};
use crate::{
    decode::{decode_options, hand_over},
    failure::Outcome,
    inbox::ranges,
    tokenizers::Handle,
};
use js_sys::JsString;
use subword::decode::Stream;
use subword::reserve::{Reserve, with_room};
use wasm_bindgen::prelude::*;

/// The texts of the rows that end at `ends`, joined, as one string costs less to make than many.
/// Each end is replaced with that of the row's text, in UTF-16 units.
#[wasm_bindgen(js_name = decodeRows)]
pub fn decode_rows(
    handle: Handle,
    flags: u32,
    count: usize,
    ends: &mut [u32],
) -> Outcome<JsString> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let (ids, mut text, mut start) = (inbox.ids(count), String::new(), 0);
        scratch.decoded.clear();
        for end in ends.iter_mut() {
            let row = &ids[start..*end as usize];
            tokenizer.decode_into(row, decode_options(&options), &mut text)?;
            scratch.decoded.make_room(text.len())?;
            scratch.decoded.push_str(&text);
            start += row.len();
            *end = scratch.decoded.len() as u32;
        }
        scratch.utf16.build(&scratch.decoded)?;
        scratch.utf16.convert(ends, 0);
        hand_over(scratch)
    })
}

/// The bytes that a token stands for in the middle of a text.
#[wasm_bindgen(js_name = tokenBytes)]
pub fn token_bytes(handle: Handle, id: u32) -> Outcome<Vec<u8>> {
    with_call(handle, 0, |call| Ok(call.tokenizer.token_bytes(id)?))
}

/// The bytes of the ids, which need not be valid UTF-8.
#[wasm_bindgen(js_name = decodeBytes)]
pub fn decode_bytes(handle: Handle, count: usize) -> Outcome<Vec<u8>> {
    with_call(handle, 0, |call| Ok(call.tokenizer.decode_bytes(call.inbox.ids(count))?))
}

/// The text of tokens that are given by their spellings, which end at `ends` of the inbox.
#[wasm_bindgen(js_name = tokensToString)]
pub fn tokens_to_string(handle: Handle, ends: &[usize]) -> Outcome<String> {
    with_call(handle, 0, |Call { tokenizer, inbox, .. }| {
        let mut tokens = with_room(ends.len())?;
        tokens.extend(ranges(ends).map(|range| inbox.text(range)));
        Ok(tokenizer.tokens_to_string(&tokens)?)
    })
}

/// Decodes ids as they come. wasm-bindgen frees it once JavaScript has dropped it.
#[wasm_bindgen]
pub struct DecodeStream(Stream);

#[wasm_bindgen]
impl DecodeStream {
    #[wasm_bindgen(constructor)]
    pub fn new(handle: Handle, flags: u32) -> Outcome<DecodeStream> {
        with_call(handle, flags, |call| Ok(Self(Stream::new(decode_options(&call.options)))))
    }

    /// The text that the ids complete.
    pub fn push(&mut self, handle: Handle, count: usize) -> Outcome<JsString> {
        with_call(handle, 0, |Call { tokenizer, inbox, scratch, .. }| {
            self.0.push(tokenizer, inbox.ids(count), &mut scratch.decoded)?;
            hand_over(scratch)
        })
    }

    /// The text that was held back.
    pub fn flush(&mut self, handle: Handle) -> Outcome<JsString> {
        with_call(handle, 0, |Call { tokenizer, scratch, .. }| {
            self.0.flush(tokenizer, &mut scratch.decoded)?;
            hand_over(scratch)
        })
    }
}
