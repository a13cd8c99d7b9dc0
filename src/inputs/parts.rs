//! One long text in parts that can be encoded in any order, as by several threads.

use super::{batch::Batch, options::EncodeOptions, template::Frame};
use crate::{Result, Tokenizer, error::bail, tokenizer::Cuts};
use core::ops::Range;

/// A text from one cut to the next. See [`Tokenizer::find_cut`].
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The context of the cut that it starts at, and then its own text.
    pub text: &'a str,
    /// The length of that context, which is 0 only for a text's first part.
    pub context: usize,
    /// It ends the text.
    pub is_last: bool,
}

fn can_share(tokenizer: &Tokenizer, options: &EncodeOptions) -> bool {
    options.can_take_parts() && Frame::new(tokenizer.spec(), options, false).takes_parts()
}

pub(super) fn find_cut(
    tokenizer: &Tokenizer,
    stretch: &str,
    options: &EncodeOptions,
) -> Option<Range<usize>> {
    let cutter = tokenizer.cutter(&options.for_text(0, 0), Cuts::InAnyOrder);
    let cut = can_share(tokenizer, options).then(|| cutter.first(stretch))??;
    Some(cut.context..cut.at)
}

pub(super) fn encode(
    tokenizer: &Tokenizer,
    Part { text, context, is_last }: Part,
    options: &EncodeOptions,
    batch: &mut Batch,
) -> Result<()> {
    if !can_share(tokenizer, options) || !text.is_char_boundary(context) {
        bail!(InvalidArgument, "a part must start at a cut that was found with the same options");
    }
    batch.reset(options.detail);
    let frame = Frame::new(tokenizer.spec(), options, false).for_part(context == 0, is_last);
    frame.push_row(0, batch, &mut |_, tokens| {
        tokenizer.tokenize_after(text, context, None, &options.for_text(0, 0), tokens)
    })
}
