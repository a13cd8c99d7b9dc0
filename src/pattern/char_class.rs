//! A set of characters, and where its members are in a text.

use super::byte_set::{ByteSet, first_byte};
use crate::text::{
    unicode::{self, Properties},
    utf8::char_at,
};
use alloc::{vec, vec::Vec};

/// What stands between the brackets of `[^\s\p{N}a-z]`.
#[derive(Clone, Debug)]
pub struct CharClass {
    properties: Properties,
    /// The first and the last of each.
    ranges: Vec<[char; 2]>,
    negated: bool,
    /// The ASCII members, and the first bytes that other members may have.
    first_bytes: ByteSet,
}

/// Where members of a class start and end in 64 bytes of text, as a bit for each byte.
#[derive(Clone, Copy)]
pub struct Block {
    /// Where in the text the block is.
    pub at: usize,
    /// The first byte of each member.
    pub starts: u64,
    /// The byte after each member.
    pub ends: u64,
}

impl Block {
    /// The same, with each run of members as one.
    #[inline]
    pub fn runs(self) -> Self {
        Self { starts: self.starts & !self.ends, ends: self.ends & !self.starts, ..self }
    }
}

impl CharClass {
    pub fn new(properties: Properties, ranges: Vec<[char; 2]>, negated: bool) -> Self {
        let class = Self { properties, ranges, negated, first_bytes: ByteSet::default() };
        let first_bytes = ByteSet::of_first_bytes(&|byte| {
            let covers =
                |&[first, last]: &[char; 2]| (first_byte(first)..=first_byte(last)).contains(&byte);
            match byte {
                ..0x80 => class.contains(byte.into()),
                _ if negated || unicode::properties_under(byte) & properties != 0 => true,
                _ => class.ranges.iter().any(covers),
            }
        });
        Self { first_bytes, ..class }
    }

    /// The characters that have any of these properties.
    #[inline(never)]
    pub fn with(properties: Properties) -> Self {
        Self::new(properties, Vec::new(), false)
    }

    /// One character.
    #[inline(never)]
    pub fn only(c: char) -> Self {
        Self::new(0, vec![[c, c]], false)
    }

    #[inline]
    fn contains(&self, c: char) -> bool {
        let listed = self.ranges.iter().any(|&[first, last]| (first..=last).contains(&c));
        (listed || unicode::properties(c) & self.properties != 0) != self.negated
    }

    /// The members in `text` from `from` on. The last block takes in the end of the text.
    #[inline]
    pub fn blocks<'a>(&'a self, text: &'a str, from: usize) -> impl Iterator<Item = Block> {
        let mut carried_end = 0;
        (from..text.len() + 1).step_by(64).map(move |at| self.block(text, at, &mut carried_end))
    }

    fn block(&self, text: &str, at: usize, carried_end: &mut u64) -> Block {
        let hits = self.first_bytes.hits(text.as_bytes(), at);
        let ascii = hits.all & !hits.not_ascii;
        let mut block = Block { at, starts: ascii, ends: ascii << 1 | *carried_end };
        *carried_end = ascii >> 63;
        let mut unsure = hits.not_ascii;
        while unsure != 0 {
            let offset = unsure.trailing_zeros();
            unsure &= unsure - 1;
            let (c, len) = char_at(text.as_bytes(), at + offset as usize);
            let start = u64::from(self.contains(c)) << offset;
            block.starts |= start;
            block.ends |= start << len;
            *carried_end |= start >> (64 - len);
        }
        block
    }
}
