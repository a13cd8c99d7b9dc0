//! Chunks of the text in the inbox that ends at `end`.

use crate::call::{Call, with_call};
use crate::{choices::TextFormat, failure::Outcome, options::Field, tokenizers::Handle};
use subword::{budget::ChunkOptions, reserve::TryGrow};
use wasm_bindgen::prelude::*;

/// For each chunk: its start and end, its count, the number of its headings, and the start and end
/// of each of those. Positions are in UTF-16 units.
#[wasm_bindgen]
pub fn chunk(handle: Handle, flags: u32, end: usize, max_tokens: usize) -> Outcome<Vec<u32>> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let (text, mut how) = (inbox.text(0..end), ChunkOptions::default());
        how.overlap = options.integer(Field::Overlap).unwrap_or(0) as usize;
        how.format = options.choice::<TextFormat>(Field::TextFormat).unwrap_or_default();
        let chunks = tokenizer.chunk(text, &options.for_budget(max_tokens), &how)?;
        scratch.utf16.build(text)?;
        let units = |at: usize| scratch.utf16.offset(at as u32);
        let mut fields = Vec::new();
        for chunk in chunks {
            fields.try_extend_from_slice(&[units(chunk.range.start), units(chunk.range.end)])?;
            fields.try_extend_from_slice(&[chunk.count as u32, chunk.headings.len() as u32])?;
            for title in chunk.headings {
                fields.try_extend_from_slice(&[units(title.start), units(title.end)])?;
            }
        }
        Ok(fields)
    })
}
