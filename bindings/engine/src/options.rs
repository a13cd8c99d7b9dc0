//! A call's options, as pkg-template/block.ts sends them.
//!
//! Switches are bits of the argument `flags`. Values come in a block of words, each as its field,
//! its length and itself: `{ maxLength: 8 }` is `[Field::MaxLength, 1, 8]`. Most calls have none.

#![allow(clippy::field_reassign_with_default, reason = "the core's options are non-exhaustive")]

use crate::choices::{Choice, Padding, Side, Truncation};
use subword::inputs::{Detail, EncodeOptions, Truncate};
use subword::{AllowedSpecial, Sample, TextOptions, budget::Budget};
use wasm_bindgen::prelude::*;

/// The bits of a call's `flags`.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Flag {
    /// The call has a block.
    Block = 1,
    /// Apply the template.
    Template = 2,
    /// Recognise every special token.
    AllowAll = 4,
    /// The block says how to cut or pad.
    Lengths = 8,
    /// The block says how to sample.
    Sample = 16,
    /// Keep what is cut.
    Overflow = 32,
    /// Fill the masks.
    Masks = 64,
    /// Fill the masks and the offsets.
    Offsets = 128,
    /// Every second text is the pair of the one before.
    Pairs = 256,
    /// Leave the padding to `padRows`.
    Unpadded = 512,
    /// Leave special tokens out of decoded text.
    SkipSpecial = 1024,
    /// Recognise no special token.
    AllowNone = 2048,
    /// Leave ids that have no token out of decoded text.
    SkipUnknown = 4096,
}

/// The values that a block can hold.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Field {
    /// The ids of the special tokens to recognise.
    Allowed,
    /// Its low word, then its high one.
    Seed,
    Alpha,
    Dropout,
    MaxLength,
    Truncation,
    TruncationSide,
    Stride,
    Padding,
    PaddingSide,
    PadToMultipleOf,
    PadId,
    Keep,
    Overlap,
    TextFormat,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    flags: u32,
    block: &'a [u32],
}

impl<'a> Options<'a> {
    #[inline(always)]
    pub fn new(flags: u32, block: &'a [u32]) -> Self {
        Self { flags, block: if flags & Flag::Block as u32 != 0 { block } else { &[] } }
    }

    #[inline(always)]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags & flag as u32 != 0
    }

    /// The words of `field`, if the call has it.
    #[inline(never)]
    pub fn list(&self, field: Field) -> Option<&'a [u32]> {
        let mut rest = self.block;
        while let [name, length, after @ ..] = rest {
            let value;
            (value, rest) = after.split_at(*length as usize);
            if *name == field as u32 {
                return Some(value);
            }
        }
        None
    }

    pub fn integer(&self, field: Field) -> Option<u32> {
        self.list(field)?.first().copied()
    }

    pub fn fraction(&self, field: Field) -> Option<f32> {
        self.integer(field).map(f32::from_bits)
    }

    pub fn choice<C: Choice>(&self, field: Field) -> Option<C::Meaning> {
        self.integer(field).map(C::meaning)
    }

    #[inline(always)]
    pub fn for_encoding(&self) -> EncodeOptions<'a> {
        let mut options = EncodeOptions::default();
        options.add_special_tokens = self.has(Flag::Template);
        options.allowed_special = self.allowed_special();
        options.overflow = self.has(Flag::Overflow);
        options.detail = match (self.has(Flag::Offsets), self.has(Flag::Masks)) {
            (true, _) => Detail::Offsets,
            (false, true) => Detail::Masks,
            (false, false) => Detail::Ids,
        };
        if self.has(Flag::Block) {
            self.read_values(&mut options);
        }
        options
    }

    #[inline(never)]
    fn read_values(&self, options: &mut EncodeOptions) {
        options.sample = self.sample();
        options.max_length = self.integer(Field::MaxLength);
        options.truncation = self.choice::<Truncation>(Field::Truncation).unwrap_or(Truncate::Auto);
        options.truncation_side = self.choice::<Side>(Field::TruncationSide);
        options.stride = self.integer(Field::Stride).unwrap_or(0);
        options.padding = self.choice::<Padding>(Field::Padding).flatten();
        options.padding_side = self.choice::<Side>(Field::PaddingSide);
        options.pad_to_multiple_of = self.integer(Field::PadToMultipleOf);
        options.pad_token = self.integer(Field::PadId);
    }

    pub fn for_text(&self) -> TextOptions<'a> {
        let mut options = TextOptions::default();
        options.allowed_special = self.allowed_special();
        options.offsets = self.has(Flag::Offsets);
        options.sample = self.sample();
        options
    }

    pub fn for_budget(&self, max_tokens: usize) -> Budget<'a> {
        let mut budget = Budget::new(max_tokens);
        budget.add_special_tokens = self.has(Flag::Template);
        budget.allowed_special = self.allowed_special();
        budget
    }

    #[inline(always)]
    fn allowed_special(&self) -> AllowedSpecial<'a> {
        match self.has(Flag::Block).then(|| self.list(Field::Allowed)).flatten() {
            Some([]) => AllowedSpecial::None,
            Some(ids) => AllowedSpecial::Only(ids),
            None if self.has(Flag::AllowAll) => AllowedSpecial::All,
            None if self.has(Flag::AllowNone) => AllowedSpecial::None,
            None => AllowedSpecial::ByFormat,
        }
    }

    fn sample(&self) -> Option<Sample> {
        let &[low, high] = self.list(Field::Seed)? else { return None };
        let mut sample = Sample::default();
        sample.seed = u64::from(high) << 32 | u64::from(low);
        sample.alpha = self.fraction(Field::Alpha);
        sample.dropout = self.fraction(Field::Dropout);
        Some(sample)
    }
}
