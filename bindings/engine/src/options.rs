//! A call's options. The common ones are bits of one argument, so that a short call is one call.
//! The others are stored beforehand, and a bit says that they apply.

use crate::state::with_state;
use std::ops::Range;
use subword::inputs::{Detail, EncodeOptions, Padding, Truncate};
use subword::spec::{Side, Truncation};
use subword::{AllowedSpecial, Sample, TextOptions, budget::Budget};
use wasm_bindgen::prelude::*;

/// The bits of a call's `flags`.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Flag {
    /// Apply the template.
    Template = 1,
    /// Recognise every special token.
    AllowAll = 2,
    /// Recognise the stored list of special tokens.
    AllowListed = 4,
    /// Cut and pad as stored.
    Lengths = 8,
    /// Sample as stored.
    Sample = 16,
    /// Keep added tokens out of the stored ranges.
    Plain = 32,
    /// Keep what is cut.
    Overflow = 64,
    /// Fill the masks.
    Masks = 128,
    /// Fill the masks and the offsets.
    Offsets = 256,
    /// Every second text is the pair of the one before.
    Pairs = 512,
    /// The text is only a beginning.
    Unfinished = 1024,
}

impl Flag {
    pub fn is_in(self, flags: u32) -> bool {
        flags & self as u32 != 0
    }
}

/// The options that do not fit in a bit.
#[derive(Default)]
pub struct Stored {
    allowed: Vec<u32>,
    plain: Vec<Range<usize>>,
    sample: Option<Sample>,
    lengths: EncodeOptions<'static>,
}

impl Stored {
    #[inline]
    pub fn for_encoding(&self, flags: u32) -> EncodeOptions<'_> {
        let text = self.for_text(flags);
        EncodeOptions {
            add_special_tokens: Flag::Template.is_in(flags),
            allowed_special: text.allowed_special,
            plain: text.plain,
            sample: text.sample,
            overflow: Flag::Overflow.is_in(flags),
            detail: match (text.offsets, Flag::Masks.is_in(flags)) {
                (true, _) => Detail::Offsets,
                (false, true) => Detail::Masks,
                (false, false) => Detail::Ids,
            },
            ..if Flag::Lengths.is_in(flags) { self.lengths } else { EncodeOptions::default() }
        }
    }

    #[inline]
    pub fn for_text(&self, flags: u32) -> TextOptions<'_> {
        TextOptions {
            allowed_special: match (Flag::AllowAll.is_in(flags), Flag::AllowListed.is_in(flags)) {
                (true, _) => AllowedSpecial::All,
                (false, true) if self.allowed.is_empty() => AllowedSpecial::None,
                (false, true) => AllowedSpecial::Only(&self.allowed),
                (false, false) => AllowedSpecial::ByFormat,
            },
            offsets: Flag::Offsets.is_in(flags),
            sample: self.sample.filter(|_| Flag::Sample.is_in(flags)),
            unfinished: Flag::Unfinished.is_in(flags),
            plain: if Flag::Plain.is_in(flags) { &self.plain } else { &[] },
        }
    }

    pub fn for_budget(&self, flags: u32, max_tokens: usize) -> Budget<'_> {
        Budget {
            max_tokens,
            add_special_tokens: Flag::Template.is_in(flags),
            allowed_special: self.for_text(flags).allowed_special,
        }
    }
}

/// Stores the ids for [`Flag::AllowListed`].
#[wasm_bindgen(js_name = storeAllowed)]
pub fn store_allowed(ids: Vec<u32>) {
    with_state(|state| state.options.allowed = ids)
}

/// Stores for [`Flag::Plain`] every second one of the pieces that end at `ends`.
#[wasm_bindgen(js_name = storePlain)]
pub fn store_plain(ends: &[usize]) {
    let ranges = ends.as_chunks().0.iter().map(|&[start, end]| start..end);
    with_state(|state| state.options.plain = ranges.filter(|range| !range.is_empty()).collect())
}

/// Stores the options for [`Flag::Sample`].
#[wasm_bindgen(js_name = storeSample)]
pub fn store_sample(seed: f64, alpha: Option<f32>, dropout: Option<f32>) {
    with_state(|state| state.options.sample = Some(Sample { seed: seed as u64, alpha, dropout }))
}

/// Stores the options for [`Flag::Lengths`]. A choice is its place in the lists of options.ts.
#[wasm_bindgen(js_name = storeLengths)]
#[expect(clippy::too_many_arguments, reason = "an object would cost a call per field")]
pub fn store_lengths(
    max_length: Option<u32>,
    truncation: Option<u8>,
    truncation_side: Option<u8>,
    stride: Option<u32>,
    padding: Option<u8>,
    padding_side: Option<u8>,
    pad_to_multiple_of: Option<u32>,
    pad_id: Option<u32>,
) {
    let side = |side| if side == 0 { Side::Left } else { Side::Right };
    let lengths = EncodeOptions {
        max_length,
        truncation: match truncation {
            None => Truncate::Auto,
            Some(0 | 1) => Truncate::Never,
            Some(2 | 3) => Truncate::By(Truncation::LongestFirst),
            Some(4) => Truncate::By(Truncation::OnlyFirst),
            Some(_) => Truncate::By(Truncation::OnlySecond),
        },
        truncation_side: truncation_side.map(side),
        stride: stride.unwrap_or(0),
        padding: match padding {
            None | Some(0 | 1) => None,
            Some(2 | 3) => Some(Padding::Longest),
            Some(_) => Some(Padding::MaxLength),
        },
        padding_side: padding_side.map(side),
        pad_to_multiple_of,
        pad_id,
        ..EncodeOptions::default()
    };
    with_state(|state| state.options.lengths = lengths)
}
