//! Token budgets, for the text in the inbox that ends at `end`.

use crate::failure::Outcome;
use crate::state::{Handle, State, with_state};
use subword::budget::Keep;
use wasm_bindgen::prelude::*;

/// Whether the text is within `max_tokens`.
#[wasm_bindgen]
pub fn fits(handle: Handle, flags: u32, end: usize, max_tokens: usize) -> Outcome<bool> {
    with_state(|State { tokenizers, options, scratch, .. }| {
        let (text, budget) = (scratch.inbox.text(0..end), options.for_budget(flags, max_tokens));
        Ok(tokenizers.get(handle).fits(text, &budget)?)
    })
}

/// How many UTF-16 units stay of the text's start and of its end. The `side` that is cut is 0 for
/// the left, 1 for the right and 2 for the middle.
#[wasm_bindgen]
pub fn truncate(
    handle: Handle,
    flags: u32,
    end: usize,
    max_tokens: usize,
    side: u8,
) -> Outcome<Vec<u32>> {
    let keep = match side {
        0 => Keep::End,
        1 => Keep::Start,
        _ => Keep::BothEnds,
    };
    with_state(|State { tokenizers, options, scratch, .. }| {
        let (text, budget) = (scratch.inbox.text(0..end), options.for_budget(flags, max_tokens));
        let kept = tokenizers.get(handle).truncate(text, &budget, keep)?;
        scratch.utf16.build(text);
        let units = |at: usize| scratch.utf16.offset(at as u32);
        Ok(vec![units(kept.head.len()), units(end) - units(end - kept.tail.len())])
    })
}

/// Each chunk's start and end in UTF-16 units, and its count.
#[wasm_bindgen]
pub fn chunk(
    handle: Handle,
    flags: u32,
    end: usize,
    max_tokens: usize,
    overlap: usize,
) -> Outcome<Vec<u32>> {
    with_state(|State { tokenizers, options, scratch, .. }| {
        let (text, budget) = (scratch.inbox.text(0..end), options.for_budget(flags, max_tokens));
        let chunks = tokenizers.get(handle).chunk(text, &budget, overlap)?;
        scratch.utf16.build(text);
        let units = |at: usize| scratch.utf16.offset(at as u32);
        let mut fields = Vec::with_capacity(3 * chunks.len());
        for chunk in chunks {
            fields.extend([units(chunk.range.start), units(chunk.range.end), chunk.count as u32]);
        }
        Ok(fields)
    })
}
