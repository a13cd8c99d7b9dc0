//! From text to a model's input: templates, pairs, truncation, overflow windows and padding.
//!
//! Options mean what they mean in Hugging Face transformers.
//!
//! ```
//! use subword::inputs::{EncodeOptions, Padding};
//! use subword::{Tokenizer, format};
//!
//! let vocab = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\nplay\n##ing\n";
//! let bert = Tokenizer::new(format::read(vocab, &Default::default())?)?;
//! assert_eq!(bert.encode("playing")?, [2, 4, 5, 3]);
//!
//! let options = EncodeOptions { padding: Some(Padding::Longest), ..Default::default() };
//! let batch = bert.encode_batch(["play", "playing"], &options)?;
//! assert_eq!(batch.tokens.ids, [2, 4, 3, 0, 2, 4, 5, 3]);
//!
//! let pair = bert.encode_plus(("play", "play"), &Default::default())?;
//! assert_eq!(pair.type_ids, [0, 0, 0, 1, 1]);
//! # Ok::<(), subword::Error>(())
//! ```

mod batch;
mod options;
mod padding;
mod template;
mod truncation;

use crate::{Result, TextOptions, Tokenizer, Tokens};
use alloc::vec::Vec;

pub use batch::{Batch, NO_SEQUENCE, NO_WORD};
pub use options::{Detail, EncodeOptions, Padding, Truncate};
pub use padding::Pad;

/// A text, or a pair of texts that the model reads together.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The first text, such as a question.
    pub text: &'a str,
    /// The second, such as the passage that answers it.
    pub pair: Option<&'a str>,
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, pair: None }
    }
}

impl<'a> From<(&'a str, &'a str)> for Input<'a> {
    fn from((text, pair): (&'a str, &'a str)) -> Self {
        Self { text, pair: Some(pair) }
    }
}

impl<'a> Input<'a> {
    /// The first text for sequence 0, and its pair for 1.
    pub fn sequence(&self, sequence: usize) -> &'a str {
        if sequence == 0 { self.text } else { self.pair.unwrap_or_default() }
    }
}

impl Tokenizer {
    /// The ids of `text`, within the model's template.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let options = EncodeOptions { detail: Detail::Ids, ..EncodeOptions::default() };
        Ok(self.encode_batch([text], &options)?.tokens.ids)
    }

    /// The number of ids that [`encode`](Self::encode) gives.
    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.encode(text)?.len())
    }

    /// Encodes a text or a pair with masks and offsets: one row, or with `overflow` one per window.
    pub fn encode_plus<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &EncodeOptions,
    ) -> Result<Batch> {
        self.encode_batch([input], &EncodeOptions { detail: Detail::Offsets, ..*options })
    }

    /// Encodes many texts or pairs.
    pub fn encode_batch<'a>(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Input<'a>>>,
        options: &EncodeOptions,
    ) -> Result<Batch> {
        let inputs: Vec<Input> = inputs.into_iter().map(Into::into).collect();
        let mut batch = Batch::default();
        self.encode_batch_into(&inputs, options, &mut batch)?;
        Ok(batch)
    }

    /// Like [`encode_batch`](Self::encode_batch), reusing the room in `batch`.
    pub fn encode_batch_into(
        &self,
        inputs: &[Input],
        options: &EncodeOptions,
        batch: &mut Batch,
    ) -> Result<()> {
        let has_pairs = inputs.iter().any(|input| input.pair.is_some());
        let cut = self.plan_truncation(options, has_pairs)?;
        let pad = self.plan_padding(options, inputs.len())?;
        let mut uncut = [Tokens::default(), Tokens::default()];
        batch.reset(options.detail);
        for (index, input) in inputs.iter().enumerate() {
            if let Some(cut) = &cut {
                self.push_windows(input, index, cut, options, &mut uncut, batch)?;
                continue;
            }
            // With nothing to cut, the engine writes straight between the template's tokens.
            self.push_row(input, index, options, batch, &mut |tokenizer, sequence, tokens| {
                let text_options = options.for_text(index, sequence);
                tokenizer.tokenize_into(input.sequence(sequence), &text_options, tokens)
            })?;
        }
        pad.map_or(Ok(()), |pad| pad.apply(batch))
    }

    /// Puts in `tokens` more than `count` of the first tokens of `text`, or else all of them.
    ///
    /// It reads ever longer beginnings, so the cost follows `count` and not the text.
    pub(crate) fn tokenize_head(
        &self,
        text: &str,
        count: usize,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        let mut reach = likely_bytes(count);
        loop {
            // Stopping early is not worth the risk of a second try unless it saves most of the text.
            let unfinished = reach < text.len() / 3;
            let head = if unfinished { &text[..text.floor_char_boundary(reach)] } else { text };
            tokens.clear();
            self.tokenize_into(head, &TextOptions { unfinished, ..*options }, tokens)?;
            if !unfinished || tokens.ids.len() > count {
                return Ok(());
            }
            reach = reach.saturating_mul(4);
        }
    }
}

/// A length of text that most often holds more than `count` tokens.
pub(crate) fn likely_bytes(count: usize) -> usize {
    count.saturating_mul(6).saturating_add(768)
}
