//! The properties that splitting asks of every character, in one table that takes two loads.

/// A character's general category as far as split patterns tell them apart, in Unicode 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Class {
    /// `\p{Lu}` and `\p{Lt}`.
    Upper,
    /// `\p{Ll}`.
    Lower,
    /// `\p{Lm}` and `\p{Lo}`, which have no case.
    Letter,
    /// `\p{M}`.
    Mark,
    /// `\p{N}`.
    Number,
    /// `\s`.
    Whitespace,
    /// `\p{P}`.
    Punctuation,
    /// `\p{S}`.
    Symbol,
    /// Controls, private use and what is not assigned.
    Other,
}

/// A set of properties: a bit for each [`Class`], and then those below.
pub type Properties = u16;

/// The `\w` of Rust's regex crate, in Unicode 16.
pub const WORD: Properties = 1 << 9;
/// BERT's punctuation: `\p{P}` of Unicode 8, and every ASCII symbol.
pub const PUNCTUATION: Properties = 1 << 10;
/// [`char::is_numeric`].
pub const NUMERIC: Properties = 1 << 11;

impl Class {
    /// This class alone.
    pub const fn bit(self) -> Properties {
        1 << self as u8
    }
}

/// The block of each 64 code points. Most blocks are alike, and are stored once.
static INDEX: &[u16] = &include!(concat!(env!("OUT_DIR"), "/properties.index"));
static BLOCKS: &[u8] = generated!("properties.blocks");
static LEADS: [Properties; 64] = include!(concat!(env!("OUT_DIR"), "/properties.leads"));

/// The class in the low four bits, and the other properties above it.
#[inline]
fn packed(c: char) -> u8 {
    let block = INDEX.get(c as usize / 64).copied().unwrap_or(0);
    BLOCKS[usize::from(block) * 64 + c as usize % 64]
}

/// The class of `c`.
#[inline]
pub fn class(c: char) -> Class {
    match packed(c) & 0xF {
        0 => Class::Upper,
        1 => Class::Lower,
        2 => Class::Letter,
        3 => Class::Mark,
        4 => Class::Number,
        5 => Class::Whitespace,
        6 => Class::Punctuation,
        7 => Class::Symbol,
        _ => Class::Other,
    }
}

/// All the properties of `c`.
#[inline]
pub fn properties(c: char) -> Properties {
    let packed = Properties::from(packed(c));
    1 << (packed & 0xF) | ((packed >> 4) * WORD)
}

/// The properties that occur among the characters whose UTF-8 starts with `lead`, 0xC0 or more.
pub fn properties_under(lead: u8) -> Properties {
    LEADS[usize::from(lead % 64)]
}

/// Whether `c` is [`WORD`].
#[inline]
pub fn is_word(c: char) -> bool {
    properties(c) & WORD != 0
}
