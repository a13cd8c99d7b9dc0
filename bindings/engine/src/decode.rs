//! From ids to JavaScript strings.

use crate::failure::Outcome;
use crate::host::host;
use crate::state::{Handle, Scratch, State, with_state, with_tokenizer};
use js_sys::JsString;
use subword::decode::{Stream, to_utf16};
use subword::{Result, Tokenizer};
use wasm_bindgen::prelude::*;

/// Below this many bytes, going by way of UTF-16 does not pay.
const SHORT_TEXT: usize = 256;

/// Lets `write` fill the resident string, and hands that over.
fn decoded(
    handle: Handle,
    write: impl FnOnce(&Tokenizer, &mut String) -> Result<()>,
) -> Outcome<JsString> {
    with_state(|state| {
        write(state.tokenizers.get(handle), &mut state.scratch.decoded)?;
        Ok(hand_over(&mut state.scratch))
    })
}

/// Hosts read ASCII at the speed of a copy, but other UTF-8 ten times slower than UTF-16.
fn hand_over(Scratch { decoded, decoded_units, .. }: &mut Scratch) -> JsString {
    if decoded.len() < SHORT_TEXT || decoded.is_ascii() {
        return decoded.as_str().into();
    }
    to_utf16(decoded, decoded_units);
    host().from_utf16(decoded_units)
}

/// The text of `ids`.
#[wasm_bindgen]
pub fn decode(handle: Handle, ids: &[u32], skip_special: bool) -> Outcome<JsString> {
    decoded(handle, |tokenizer, text| tokenizer.decode_into(ids, skip_special, text))
}

/// The texts of the rows of `ids` that end at `ends`, joined, as one string costs less to make than
/// many. Each end is replaced with that of the row's text, in UTF-16 units.
#[wasm_bindgen(js_name = decodeRows)]
pub fn decode_rows(
    handle: Handle,
    ids: &[u32],
    ends: &mut [u32],
    skip_special: bool,
) -> Outcome<JsString> {
    with_state(|State { tokenizers, scratch, .. }| {
        let (mut text, mut start) = (String::new(), 0);
        scratch.decoded.clear();
        for end in ends.iter_mut() {
            let row = &ids[start..*end as usize];
            tokenizers.get(handle).decode_into(row, skip_special, &mut text)?;
            scratch.decoded.push_str(&text);
            start += row.len();
            *end = scratch.decoded.len() as u32;
        }
        scratch.utf16.build(&scratch.decoded);
        scratch.utf16.convert(ends, 0);
        Ok(hand_over(scratch))
    })
}

/// The bytes of `ids`, which need not be valid UTF-8.
#[wasm_bindgen(js_name = decodeBytes)]
pub fn decode_bytes(handle: Handle, ids: &[u32]) -> Outcome<Vec<u8>> {
    Ok(with_tokenizer(handle, |tokenizer| tokenizer.decode_bytes(ids))?)
}

/// The text of tokens that are given by their spellings.
#[wasm_bindgen(js_name = tokensToString)]
pub fn tokens_to_string(handle: Handle, tokens: Vec<String>) -> Outcome<String> {
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    Ok(with_tokenizer(handle, |tokenizer| tokenizer.tokens_to_string(&tokens))?)
}

/// Decodes ids as they come. wasm-bindgen frees it once JavaScript has dropped it.
#[wasm_bindgen]
pub struct DecodeStream(Stream);

#[wasm_bindgen]
impl DecodeStream {
    #[wasm_bindgen(constructor)]
    pub fn new(skip_special: bool) -> Self {
        Self(Stream::new(skip_special))
    }

    /// The text that `ids` complete.
    pub fn push(&mut self, handle: Handle, ids: &[u32]) -> Outcome<JsString> {
        decoded(handle, |tokenizer, text| self.0.push(tokenizer, ids, text))
    }

    /// The text that was held back.
    pub fn flush(&mut self, handle: Handle) -> Outcome<JsString> {
        decoded(handle, |tokenizer, text| self.0.flush(tokenizer, text))
    }
}
