//! The normalisers that look at one character and nothing else.

use super::{
    char_table::{ALL_LEADS, CharTable, Rule},
    step::Step,
};
use crate::text::{byte_level, unicode};
use alloc::{boxed::Box, string::String};

struct PerChar(fn(char, &mut String));

impl Rule for PerChar {
    fn map(&self, c: char, out: &mut String) -> Option<u8> {
        self.0(c, out);
        None
    }
}

#[inline(never)]
fn table(map: fn(char, &mut String)) -> CharTable {
    CharTable::new(Box::new(PerChar(map)), ALL_LEADS)
}

/// Unlike `str::to_lowercase`, this has no rule for a sigma at the end of a word.
pub fn lowercase() -> Box<dyn Step> {
    Box::new(table(push_lowercase).lowercasing_ascii())
}

#[inline(never)]
pub fn push_lowercase(c: char, out: &mut String) {
    c.to_lowercase().for_each(|lower| out.push(lower));
}

pub fn strip_accents() -> Box<dyn Step> {
    Box::new(table(|c, out| {
        if !unicode::is_mark(c) {
            out.push(c);
        }
    }))
}

pub fn nmt() -> Box<dyn Step> {
    Box::new(table(|c, out| match c as u32 {
        0x01..=0x08 | 0x0B | 0x0E..=0x1F | 0x7F | 0x8F | 0x9F => {}
        0x09 | 0x0A | 0x0C | 0x0D | 0x1680 | 0x200B..=0x200F | 0x2028 | 0x2029 => out.push(' '),
        0x2581 | 0xFEFF | 0xFFFD => out.push(' '),
        _ => out.push(c),
    }))
}

pub fn byte_level() -> Box<dyn Step> {
    Box::new(table(|c, out| {
        c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| out.push(byte_level::to_char(byte)));
    }))
}
