//! A tokenizer in the engine's module.

use std::{cell::Cell, ops::Range};
use subword::{Error, ErrorKind, Result, Tokens, chat::PromptEncoder};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// An object whose `encode` reaches the tokenizer.
    pub type Encoder;

    /// Gives the ids, and after them each one's span in bytes if `offsets` are wanted. No added
    /// token may overlap a piece at an odd place.
    #[wasm_bindgen(method, catch)]
    fn encode(
        this: &Encoder,
        pieces: Vec<JsValue>,
        offsets: bool,
    ) -> core::result::Result<Vec<u32>, JsValue>;
}

/// An [`Encoder`], and what it has thrown.
pub struct Borrowed<'a> {
    encoder: &'a Encoder,
    thrown: Cell<Option<JsValue>>,
}

impl<'a> Borrowed<'a> {
    pub fn new(encoder: &'a Encoder) -> Self {
        Self { encoder, thrown: Cell::new(None) }
    }

    pub fn into_thrown(self) -> Option<JsValue> {
        self.thrown.into_inner()
    }
}

impl PromptEncoder for Borrowed<'_> {
    fn encode_prompt(&self, text: &str, plain: &[Range<usize>], offsets: bool) -> Result<Tokens> {
        let ends = plain.iter().flat_map(|range| [range.start, range.end]).chain([text.len()]);
        let mut start = 0;
        let pieces = ends.map(|end| text[std::mem::replace(&mut start, end)..end].into()).collect();
        let mut ids = self.encoder.encode(pieces, offsets).map_err(|thrown| {
            self.thrown.set(Some(thrown));
            Error::new(ErrorKind::InvalidArgument, format_args!("the tokenizer refused the prompt"))
        })?;
        let bounds = ids.split_off(if offsets { ids.len() / 3 } else { ids.len() });
        let spans = bounds.as_chunks().0.to_vec();
        Ok(Tokens { ids, spans, ..Tokens::default() })
    }
}
