//! From the first `count` ids of the inbox to JavaScript strings.

use crate::call::{Call, with_call};
use crate::{
    failure::Outcome,
    host::host,
    options::{Flag, Options},
    state::Scratch,
    tokenizers::Handle,
};
use js_sys::JsString;
use subword::decode::{DecodeOptions, to_utf16};
use subword::reserve::Reserve;
use wasm_bindgen::prelude::*;

/// Below this many bytes, going by way of UTF-16 does not pay.
const SHORT_TEXT: usize = 256;

/// Hosts read ASCII at the speed of a copy, but other UTF-8 ten times slower than UTF-16.
pub fn hand_over(Scratch { decoded, decoded_units, .. }: &mut Scratch) -> Outcome<JsString> {
    if decoded.len() < SHORT_TEXT || decoded.is_ascii() {
        return Ok(decoded.as_str().into());
    }
    decoded_units.make_room(decoded.len().saturating_sub(decoded_units.len()))?;
    to_utf16(decoded, decoded_units);
    Ok(host().from_utf16(decoded_units))
}

pub fn decode_options(options: &Options) -> DecodeOptions {
    let mut skipped = DecodeOptions::from(options.has(Flag::SkipSpecial));
    skipped.skip_unknown_ids = options.has(Flag::SkipUnknown);
    skipped
}

/// The text of the ids.
#[wasm_bindgen]
pub fn decode(handle: Handle, flags: u32, count: usize) -> Outcome<JsString> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        tokenizer.decode_into(inbox.ids(count), decode_options(&options), &mut scratch.decoded)?;
        hand_over(scratch)
    })
}
