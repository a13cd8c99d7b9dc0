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

const CLASS: u8 = 0xF;
const WORD: u8 = 1 << 4;
const PUNCTUATION: u8 = 1 << 5;
const NUMERIC: u8 = 1 << 6;

/// The block of each 64 code points. Most blocks are alike, and are stored once.
static INDEX: &[u16] = &include!(concat!(env!("OUT_DIR"), "/properties.index"));
static BLOCKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/properties.blocks"));

#[inline]
fn properties(c: char) -> u8 {
    let block = INDEX.get(c as usize / 64).copied().unwrap_or(0);
    BLOCKS[usize::from(block) * 64 + c as usize % 64]
}

/// The class of `c`.
#[inline]
pub fn class(c: char) -> Class {
    match properties(c) & CLASS {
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

/// The `\w` of Rust's regex crate, in Unicode 16.
#[inline]
pub fn is_word(c: char) -> bool {
    properties(c) & WORD != 0
}

/// BERT's punctuation: `\p{P}` of Unicode 8, and every ASCII symbol.
#[inline]
pub fn is_punctuation(c: char) -> bool {
    properties(c) & PUNCTUATION != 0
}

/// [`char::is_numeric`], without its search.
#[inline]
pub fn is_numeric(c: char) -> bool {
    properties(c) & NUMERIC != 0
}
