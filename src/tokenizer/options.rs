//! How one text is to be tokenized.

use crate::setters::setters;
use core::ops::Range;

/// The options of [`Tokenizer::tokenize_into`](crate::Tokenizer::tokenize_into).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TextOptions<'a> {
    /// Which special tokens the text may spell.
    pub allowed_special: AllowedSpecial<'a>,
    /// Also give each token's span and word.
    pub offsets: bool,
    /// Draw a spelling at random, in place of the best one.
    pub sample: Option<Sample>,
    /// Sorted byte ranges that no added token may overlap, such as a chat message that spells a
    /// marker.
    pub plain: &'a [Range<usize>],
}

impl<'a> TextOptions<'a> {
    setters! {
        allowed_special: AllowedSpecial<'a>,
        offsets: bool,
        plain: &'a [Range<usize>];
        ?sample: Sample,
    }

    /// Whether the text before a cut can be left out. Word numbers, random draws and `plain` ranges
    /// all count from a text's start.
    pub(crate) fn can_start_at_a_cut(&self) -> bool {
        !self.offsets && self.sample.is_none() && self.plain.is_empty()
    }
}

/// Which special tokens are recognised when the text spells them. The rest are ordinary text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllowedSpecial<'a> {
    /// As the reference for the tokenizer's file format does.
    #[default]
    ByFormat,
    /// Every one.
    All,
    /// None, which is the safe choice for other people's text.
    None,
    /// Those with these ids.
    Only(&'a [u32]),
}

/// Subword regularisation. The same seed and text give the same tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Seeds the draw.
    pub seed: u64,
    /// For Unigram: 0 makes all spellings equally likely, and 1 follows the model. By default 0.1.
    pub alpha: Option<f32>,
    /// For BPE: the chance of passing over each merge. By default the file's, or 0.1.
    pub dropout: Option<f32>,
}

impl Sample {
    setters! {
        seed: u64;
        ?alpha: f32,
        ?dropout: f32,
    }
}
