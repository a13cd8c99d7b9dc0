//! Tells the package how much of a long text to copy in. It tries one end, and then more of it.

use crate::call::{Call, with_call};
use crate::{failure::Outcome, tokenizers::Handle};
use subword::{inputs::EarlyStop, spec::Side, utf8};
use wasm_bindgen::prelude::*;

/// How much of a text of `len` truncation needs. The inbox has the part that was `tried`, up to
/// `part_end`, and then any other text of the pair up to `end`.
///
/// A length counts from the text's start, or if it is negative from its end. At first `tried` is
/// 0. The answer is `tried` if that was enough, `len` for all, and else the length to try next.
#[wasm_bindgen(js_name = reachOfRows)]
pub fn reach_of_rows(
    handle: Handle,
    flags: u32,
    part_end: usize,
    end: usize,
    tried: i32,
    len: usize,
) -> Outcome<f64> {
    with_call(handle, flags, |call| {
        let other = utf8::checked(call.inbox.bytes(part_end..end))?;
        let stop = call.tokenizer.early_stop(other, &call.options.for_encoding())?;
        Ok(stop.map_or(len as f64, |stop| next_reach(stop, call, part_end, tried, len)))
    })
}

/// The same for a budget of `max_tokens`, which is to hold the start of the text or its end.
#[wasm_bindgen(js_name = reachOfBudget)]
pub fn reach_of_budget(
    handle: Handle,
    flags: u32,
    part_end: usize,
    max_tokens: usize,
    tried: i32,
    len: usize,
    is_end: bool,
) -> Outcome<f64> {
    with_call(handle, flags, |call| {
        let end = if is_end { Side::Right } else { Side::Left };
        let stop = call.options.for_budget(max_tokens).early_stop(end);
        Ok(next_reach(stop, call, part_end, tried, len))
    })
}

fn next_reach(stop: EarlyStop, call: Call, part_end: usize, tried: i32, len: usize) -> f64 {
    // Bytes that are not UTF-8 are refused later, when their place in the whole text is known.
    let Ok(part) = utf8::checked(call.inbox.bytes(0..part_end)) else { return len as f64 };
    if tried != 0 && stop.is_enough(call.tokenizer, part, &mut call.scratch.batch.tokens) {
        return tried.into();
    }
    match stop.next_reach(tried.unsigned_abs() as usize, len) {
        Some(reach) if stop.end == Side::Right => -(reach as f64),
        reach => reach.unwrap_or(len) as f64,
    }
}
