//! A set of characters, and where its members are in a text.

use crate::text::{
    byte_set::ByteSet,
    unicode::{self, CharSet, Properties},
    utf8::char_at,
};
use alloc::{vec, vec::Vec};

/// A set of more ranges than this gets a bitmap of the first 65,536 code points, and not only ASCII.
const FEW_RANGES: usize = 8;

/// The characters that are listed, or that have one of some properties.
#[derive(Clone, Debug)]
pub struct CharClass {
    properties: Properties,
    pub(super) listed: CharSet,
    /// A bit for each of the lowest code points, set if it is listed.
    bitmap: Vec<u64>,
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
    pub fn new(properties: Properties, listed: CharSet) -> Self {
        let mut bitmap = vec![0; if listed.size() > 2 * FEW_RANGES { 1024 } else { 2 }];
        for mut range in listed.ranges() {
            while let Some(bits) = bitmap.get_mut(range.start as usize / 64)
                && !range.is_empty()
            {
                let (skipped, end) = (range.start % 64, range.end.min((range.start | 63) + 1));
                *bits |= u64::MAX >> (64 - (end - range.start)) << skipped;
                range.start = end;
            }
        }
        let of_listed = ByteSet::of_set(&listed);
        let first_bytes = ByteSet::of_first_bytes(&|byte| {
            let under = match byte {
                ..0x80 => unicode::properties(byte.into()),
                _ => unicode::properties_under(byte),
            };
            of_listed.contains(byte) || under & properties != 0
        });
        Self { properties, listed, bitmap, first_bytes }
    }

    /// The characters that have any of these properties.
    #[inline(never)]
    pub fn with(properties: Properties) -> Self {
        Self::new(properties, CharSet::default())
    }

    /// One character.
    #[inline(never)]
    pub fn only(c: char) -> Self {
        Self::new(0, CharSet::only(c))
    }

    #[inline]
    pub fn contains(&self, c: char) -> bool {
        match self.properties {
            0 => self.lists(c as u32),
            wanted => unicode::properties(c) & wanted != 0 || self.lists(c as u32),
        }
    }

    #[inline]
    fn lists(&self, code: u32) -> bool {
        match self.bitmap.get(code as usize / 64) {
            Some(bits) => bits >> (code % 64) & 1 != 0,
            None => self.listed.contains(code),
        }
    }

    /// The end of the run of up to `most` listed characters from `at`, and how many it has.
    #[inline]
    pub(super) fn run(&self, text: &str, mut at: usize, most: u32) -> (usize, u32) {
        let mut count = 0;
        while count < most && at < text.len() {
            let (c, len) = char_at(text.as_bytes(), at);
            if !self.lists(c as u32) {
                break;
            }
            (at, count) = (at + len, count + 1);
        }
        (at, count)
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
