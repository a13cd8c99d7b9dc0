//! Encoding a text that comes a part at a time.

use crate::call::{Call, with_call};
use crate::{failure::Outcome, inbox::Inbox, tokenizers::Handle};
use subword::{Result, Tokenizer, inputs};
use wasm_bindgen::prelude::*;

/// Each call gives the number of its ids, which lie at `address` until the next. wasm-bindgen frees
/// the stream once JavaScript has dropped it.
#[wasm_bindgen]
pub struct EncodeStream {
    stream: inputs::EncodeStream,
    ids: *const u32,
}

type Step<'a> =
    dyn for<'s> Fn(&'s mut inputs::EncodeStream, &Tokenizer, &Inbox) -> Result<&'s [u32]> + 'a;

#[wasm_bindgen]
impl EncodeStream {
    #[wasm_bindgen(constructor)]
    pub fn new(handle: Handle, flags: u32) -> Outcome<EncodeStream> {
        with_call(handle, flags, |call| {
            let stream = inputs::EncodeStream::new(&call.options.for_encoding())?;
            Ok(Self { stream, ids: core::ptr::null() })
        })
    }

    /// Takes the text that ends at `end`.
    pub fn push(&mut self, handle: Handle, end: usize) -> Outcome<usize> {
        self.advance(handle, &|stream, tokenizer, inbox| stream.push(tokenizer, inbox.text(0..end)))
    }

    /// Takes the bytes that end at `end`, which have not been checked.
    #[wasm_bindgen(js_name = pushBytes)]
    pub fn push_bytes(&mut self, handle: Handle, end: usize) -> Outcome<usize> {
        self.advance(handle, &|stream, tokenizer, inbox| {
            stream.push_bytes(tokenizer, inbox.bytes(0..end))
        })
    }

    /// Ends the text.
    pub fn flush(&mut self, handle: Handle) -> Outcome<usize> {
        self.advance(handle, &|stream, tokenizer, _| stream.flush(tokenizer))
    }

    /// Where the latest ids lie.
    pub fn address(&self) -> *const u32 {
        self.ids
    }

    fn advance(&mut self, handle: Handle, step: &Step) -> Outcome<usize> {
        with_call(handle, 0, |Call { tokenizer, inbox, .. }| {
            let ids = step(&mut self.stream, tokenizer, inbox)?;
            self.ids = ids.as_ptr();
            Ok(ids.len())
        })
    }
}
