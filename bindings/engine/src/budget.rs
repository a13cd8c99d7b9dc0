//! Token budgets, for the text in the inbox that ends at `end`.

use crate::call::{Call, with_call};
use crate::{choices::Keep, failure::Outcome, options::Field, tokenizers::Handle};
use alloc::{vec, vec::Vec};
use subword::budget;
use wasm_bindgen::prelude::*;

/// Whether the text is within `max_tokens`.
#[wasm_bindgen]
pub fn fits(handle: Handle, flags: u32, end: usize, max_tokens: usize) -> Outcome<bool> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, .. }| {
        Ok(tokenizer.fits(inbox.text(0..end), &options.for_budget(max_tokens))?)
    })
}

/// How many UTF-16 units stay of the text's start and of its end.
#[wasm_bindgen]
pub fn truncate(handle: Handle, flags: u32, end: usize, max_tokens: usize) -> Outcome<Vec<u32>> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let text = inbox.text(0..end);
        let keep = options.choice::<Keep>(Field::Keep).unwrap_or(budget::Keep::Start);
        let kept = tokenizer.truncate(text, &options.for_budget(max_tokens), keep)?;
        scratch.utf16.build(text)?;
        let units = |at: usize| scratch.utf16.offset(at as u32);
        Ok(vec![units(kept.head.len()), units(end) - units(end - kept.tail.len())])
    })
}
