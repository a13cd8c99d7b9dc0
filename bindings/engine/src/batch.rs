//! The calls that take many texts: a batch, words that are already split, and the pieces of a chat.

use crate::call::{Call, with_call};
use crate::{
    encode::encode_inputs, failure::Outcome, inbox::ranges, options::Flag, tokenizers::Handle,
};
use subword::inputs::{Input, Sequence};
use subword::reserve::{TryGrow, with_room};
use wasm_bindgen::prelude::*;

/// Encodes the texts that end at `ends`, and gives the number of tokens.
#[wasm_bindgen(js_name = encodeBatch)]
pub fn encode_batch(handle: Handle, flags: u32, ends: &[usize]) -> Outcome<usize> {
    with_call(handle, flags, |call| {
        let inbox = call.inbox;
        encode_sequences(call, &mut ranges(ends).map(|range| inbox.text(range).into()), ends)
    })
}

/// Encodes the words that end at `ends`, and gives the number of tokens. `text_ends` has the number
/// of words up to the end of each text.
#[wasm_bindgen(js_name = encodeWords)]
pub fn encode_words(
    handle: Handle,
    flags: u32,
    ends: &[usize],
    text_ends: &[usize],
) -> Outcome<usize> {
    with_call(handle, flags, |call| {
        let mut words = with_room(ends.len())?;
        words.extend(ranges(ends).map(|range| call.inbox.text(range)));
        let mut sequences = ranges(text_ends).map(|range| Sequence::Words(&words[range]));
        encode_sequences(call, &mut sequences, ends)
    })
}

/// Encodes `sequences`, which lie in the inbox up to the last of `ends`, alone or in pairs.
fn encode_sequences(
    call: Call,
    sequences: &mut dyn Iterator<Item = Sequence>,
    ends: &[usize],
) -> Outcome<usize> {
    let mut inputs = Vec::new();
    while let Some(text) = sequences.next() {
        let pair = if call.options.has(Flag::Pairs) { sequences.next() } else { None };
        inputs.try_push(Input { text, pair })?;
    }
    encode_inputs(call, &inputs, ends.last().copied().unwrap_or(0))
}

/// Encodes the pieces that end at `ends` as one text, in which no added token may overlap a piece
/// at an odd place. Gives the number of tokens.
#[wasm_bindgen(js_name = encodePieces)]
pub fn encode_pieces(handle: Handle, flags: u32, ends: &[usize]) -> Outcome<usize> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let mut plain = with_room(ends.len() / 2)?;
        plain.extend(ranges(ends).skip(1).step_by(2).filter(|range| !range.is_empty()));
        let mut options = options.for_encoding();
        options.plain = &plain;
        let text = inbox.text(0..ends.last().copied().unwrap_or(0));
        tokenizer.encode_batch_into(&[text.into()], &options, &mut scratch.batch)?;
        Ok(scratch.batch.tokens.ids.len())
    })
}
