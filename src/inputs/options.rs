//! What a call asks for.

use crate::setters::setters;
use crate::spec::{Side, Truncation};
use crate::{AllowedSpecial, Result, Sample, Spec, TextOptions, error::bail};
use core::ops::Range;

/// How to turn texts into rows of tokens. What is `None` comes from the model's files.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EncodeOptions<'a> {
    /// Apply the template, such as `[CLS] … [SEP]`.
    pub add_special_tokens: bool,
    /// Which special tokens are recognised when the text spells them.
    pub allowed_special: AllowedSpecial<'a>,
    /// Sorted byte ranges of the text that no added token may overlap.
    pub plain: &'a [Range<usize>],
    /// Draw one of the many ways to spell the text.
    pub sample: Option<Sample>,
    /// Which columns to fill.
    pub detail: Detail,
    /// The length to cut or pad to.
    pub max_length: Option<u32>,
    /// Whether rows are cut to `max_length`.
    pub truncation: Truncate,
    /// Which end is cut.
    pub truncation_side: Option<Side>,
    /// Keep what is cut, as further rows.
    pub overflow: bool,
    /// Tokens that neighbouring windows share.
    pub stride: u32,
    /// Whether rows are filled to one width.
    pub padding: Option<Padding>,
    /// Which end is filled.
    pub padding_side: Option<Side>,
    /// The width is rounded up to a multiple of this.
    pub pad_to_multiple_of: Option<u32>,
    /// The id that fills.
    pub pad_token: Option<u32>,
}

/// How much of a [`Batch`](super::Batch) is filled. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// The ids.
    Ids,
    /// The attention mask, the type ids and the special tokens mask.
    #[default]
    Masks,
    /// Each token's span, word and sequence.
    Offsets,
}

/// Whether rows are cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Truncate {
    /// Longest first, if `max_length` is given without padding.
    Auto,
    /// Never.
    Never,
    /// By this strategy.
    By(Truncation),
}

/// The width that rows are filled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Padding {
    /// That of the longest row.
    Longest,
    /// `max_length`. A longer row is an error.
    MaxLength,
}

impl Default for EncodeOptions<'_> {
    fn default() -> Self {
        Self {
            add_special_tokens: true,
            allowed_special: AllowedSpecial::ByFormat,
            plain: &[],
            sample: None,
            detail: Detail::default(),
            max_length: None,
            truncation: Truncate::Auto,
            truncation_side: None,
            overflow: false,
            stride: 0,
            padding: None,
            padding_side: None,
            pad_to_multiple_of: None,
            pad_token: None,
        }
    }
}

impl<'a> EncodeOptions<'a> {
    setters! {
        add_special_tokens: bool,
        allowed_special: AllowedSpecial<'a>,
        plain: &'a [Range<usize>],
        detail: Detail,
        truncation: Truncate,
        overflow: bool,
        stride: u32;
        ?sample: Sample,
        ?max_length: u32,
        ?truncation_side: Side,
        ?padding: Padding,
        ?padding_side: Side,
        ?pad_to_multiple_of: u32,
        ?pad_token: u32,
    }

    /// The engine's options for one text of the input at `index`.
    pub(crate) fn for_text(&self, index: usize, sequence: usize) -> TextOptions<'a> {
        // Each text draws its own random numbers, or equal texts would be spelled alike.
        let place = ((2 * index + sequence) as u64) << 32;
        TextOptions {
            allowed_special: self.allowed_special,
            offsets: self.detail == Detail::Offsets,
            sample: self.sample.map(|sample| Sample { seed: sample.seed ^ place, ..sample }),
            plain: self.plain,
        }
    }

    /// Whether the row of a text can be put together from those of its parts.
    pub(super) fn can_take_parts(&self) -> bool {
        self.strategy().is_none() && self.for_text(0, 0).can_start_at_a_cut()
    }

    /// The length that truncation cuts to.
    pub(super) fn truncation_length(&self, Spec { settings, .. }: &Spec) -> Result<usize> {
        let stored = settings.truncation.map(|stored| stored.max_length);
        self.length_or(settings.model_max_length.or(stored), "truncation")
    }

    /// How rows are cut, if they are.
    pub(super) fn strategy(&self) -> Option<Truncation> {
        match self.truncation {
            Truncate::By(strategy) => Some(strategy),
            Truncate::Auto if self.max_length.is_some() && self.padding.is_none() => {
                Some(Truncation::LongestFirst)
            }
            Truncate::Auto | Truncate::Never => None,
        }
    }

    /// The call's `max_length`, or else the `stated` one, for the option that `needs` it.
    pub(super) fn length_or(&self, stated: Option<u32>, needs: &str) -> Result<usize> {
        match self.max_length.or(stated) {
            Some(length) => Ok(length as usize),
            None => bail!(
                InvalidArgument,
                option = "max_length",
                "{needs} needs a length, and the model states none"
            ),
        }
    }
}
