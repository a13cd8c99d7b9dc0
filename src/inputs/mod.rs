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
//! let options = EncodeOptions::default().padding(Padding::Longest);
//! let batch = bert.encode_batch(["play", "playing"], &options)?;
//! assert_eq!(batch.tokens.ids, [2, 4, 3, 0, 2, 4, 5, 3]);
//!
//! let pair = bert.encode_plus(("play", "play"), &Default::default())?;
//! assert_eq!(pair.type_ids, [0, 0, 0, 1, 1]);
//! # Ok::<(), subword::Error>(())
//! ```

mod batch;
mod early_stop;
mod input;
mod options;
mod padding;
#[cfg(feature = "rayon")]
mod parallel;
mod parts;
mod rows;
mod stream;
mod template;
mod truncation;

use crate::{Result, Tokenizer, Tokens, reserve::TryGrow};
use alloc::vec::Vec;
use core::ops::Range;
use truncation::Truncator;

pub use batch::{Batch, NO_SEQUENCE, NO_WORD};
#[doc(hidden)]
pub use early_stop::EarlyStop;
pub(crate) use early_stop::likely_bytes;
pub use input::{Input, Sequence};
pub use options::{Detail, EncodeOptions, Padding, Truncate};
#[doc(hidden)]
pub use padding::Pad;
pub use parts::Part;
pub use stream::EncodeStream;
pub(crate) use stream::{count_up_to, first_step};
pub(crate) use template::Frame;

impl Tokenizer {
    /// The ids of `text`, within the model's template.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let options = EncodeOptions { detail: Detail::Ids, ..EncodeOptions::default() };
        Ok(self.encode_batch([text], &options)?.tokens.ids)
    }

    /// The number of ids that [`encode`](Self::encode) gives, without the memory that they take.
    pub fn count(&self, text: &str) -> Result<usize> {
        match text.len() > first_step(usize::MAX) {
            true => count_up_to(self, text, usize::MAX, &EncodeOptions::default()),
            false => Ok(self.encode(text)?.len()),
        }
    }

    /// Encodes a text or a pair with masks and offsets: one row, or with `overflow` one per window.
    pub fn encode_plus<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &EncodeOptions,
    ) -> Result<Batch> {
        self.encode_batch([input], &EncodeOptions { detail: Detail::Offsets, ..*options })
    }

    /// Encodes many texts or pairs. With the feature `rayon`, a large batch is spread over its threads.
    pub fn encode_batch<'a>(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Input<'a>>>,
        options: &EncodeOptions,
    ) -> Result<Batch> {
        let (mut list, mut batch) = (Vec::new(), Batch::default());
        inputs.into_iter().try_for_each(|input| list.try_push(input.into()))?;
        #[cfg(feature = "rayon")]
        if let Ok(pad) = Pad::plan(self, options, list.len())
            && let Some(mut batch) = parallel::rows(self, &list, options)
        {
            return pad.map_or(Ok(()), |pad| pad.apply(&mut batch)).map(|()| batch);
        }
        self.encode_batch_into(&list, options, &mut batch)?;
        Ok(batch)
    }

    /// Like [`encode_batch`](Self::encode_batch), on this thread, and reusing the room in `batch`.
    pub fn encode_batch_into(
        &self,
        inputs: &[Input],
        options: &EncodeOptions,
        batch: &mut Batch,
    ) -> Result<()> {
        if let [Input { text: Sequence::Text(text), pair: None }] = *inputs
            && options.padding.is_none()
            && options.strategy().is_none()
        {
            // One text with nothing to cut or pad is the commonest call, and often a short one.
            batch.reset(options.detail);
            return Frame::new(self.spec(), options, false).push_row(0, batch, &mut |_, tokens| {
                self.tokenize_into(text, &options.for_text(0, 0), tokens)
            });
        }
        let pad = Pad::plan(self, options, inputs.len())?;
        self.encode_unpadded_into(inputs, options, batch)?;
        pad.map_or(Ok(()), |pad| pad.apply(batch))
    }

    /// Like [`encode_batch_into`](Self::encode_batch_into), but leaves the padding to a later
    /// [`Pad::apply`], so that the rows of several calls can be joined first.
    #[doc(hidden)]
    pub fn encode_unpadded_into(
        &self,
        inputs: &[Input],
        options: &EncodeOptions,
        batch: &mut Batch,
    ) -> Result<()> {
        rows::fill(self, inputs, 0..inputs.len(), options, batch)
    }

    /// How much of a long text these options need, if truncation makes that less than all. In a
    /// pair it depends on the `other` text, which is otherwise empty.
    #[doc(hidden)]
    pub fn early_stop<'a>(
        &self,
        other: &str,
        options: &EncodeOptions<'a>,
    ) -> Result<Option<EarlyStop<'a>>> {
        let Some(truncator) = Truncator::plan(self, options, false)? else { return Ok(None) };
        // What is drawn for a text depends on its place in the batch, which is not known here.
        if options.sample.is_some() {
            return Ok(None);
        }
        let (options, mut tokens) = (options.for_text(0, 0), Tokens::default());
        self.tokenize_into(other, &options, &mut tokens)?;
        Ok(truncator.early_stop(tokens.ids.len(), options))
    }

    /// A place in `stretch`, which may be any stretch of a longer text, where that text can be cut
    /// into [`Part`]s. The cut is at the end of the range, and the range is its context.
    ///
    /// A thousand bytes nearly always have one. There is none with offsets, truncation or sampling.
    pub fn find_cut(&self, stretch: &str, options: &EncodeOptions) -> Option<Range<usize>> {
        parts::find_cut(self, stretch, options)
    }

    /// Makes `batch` one row, with no padding. The rows of a text's parts join to the text's row.
    pub fn encode_part_into(
        &self,
        part: Part,
        options: &EncodeOptions,
        batch: &mut Batch,
    ) -> Result<()> {
        parts::encode(self, part, options, batch)
    }

    /// The id that pads: the model's pad token, or failing that its end token.
    pub fn pad_id(&self) -> Result<u32> {
        padding::default_id(self)
    }
}
