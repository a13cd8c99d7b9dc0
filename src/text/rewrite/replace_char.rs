//! Replacing one character wherever it occurs, as is done to every space on the way to `▁`.

use super::{Short, Writer};
use crate::text::{byte_set::ByteSet, unicode::CharSet, utf8::char_at};
use core::ops::Range;

/// How SentencePiece spells a space.
pub const ESCAPED_SPACE: char = '▁';

pub struct ReplaceChar {
    old: char,
    new: Short,
    first_byte: ByteSet,
}

impl ReplaceChar {
    pub fn new(old: char, new: Short) -> Self {
        Self { old, new, first_byte: ByteSet::of_set(&CharSet::only(old)) }
    }

    /// If this turns spaces into `▁`, makes it turn `▁` into spaces. Either way the two end up as
    /// one character, but this way ordinary text needs no change.
    pub fn reverse_if_escaping(&mut self) -> bool {
        let escapes = self.old == ' ' && self.new == ESCAPED_SPACE.into();
        if escapes {
            *self = Self::new(ESCAPED_SPACE, ' '.into());
        }
        escapes
    }

    pub fn within(&self, range: Range<usize>, writer: &mut Writer) {
        let bytes = &writer.text.as_bytes()[..range.end];
        for at in self.first_byte.positions(bytes, range.start) {
            let (c, len) = char_at(bytes, at);
            if c == self.old {
                writer.replace_char(at..at + len, self.new);
            }
        }
    }
}
