//! Between a token's spelling and its id.

use crate::call::{with_call, with_tokenizer};
use crate::{failure::Outcome, tokenizers::Handle};
use wasm_bindgen::prelude::*;

/// The id of the token in the inbox that ends at `end`, as the vocabulary spells it.
#[wasm_bindgen(js_name = tokenToId)]
pub fn token_to_id(handle: Handle, end: usize) -> Outcome<Option<u32>> {
    with_call(handle, 0, |call| Ok(call.tokenizer.token_to_id(call.inbox.text(0..end))))
}

/// The vocabulary's spelling of an id.
#[wasm_bindgen(js_name = idToToken, unchecked_return_type = "string | undefined")]
pub fn id_to_token(handle: Handle, id: u32) -> Outcome<JsValue> {
    with_tokenizer(handle, |tokenizer| Ok(tokenizer.id_to_token(id).into()))
}
