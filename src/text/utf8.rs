//! Checking bytes for UTF-8, and reading characters at byte positions, where an iterator does not fit.

use crate::{Error, Result, error::error};

/// `bytes` as text. The error names the first byte that is not UTF-8.
pub fn checked(bytes: &[u8]) -> Result<&str> {
    let text = checked_start(bytes, 0)?;
    bytes.get(text.len()).map_or(Ok(text), |&byte| Err(invalid_at(text.len() as u64, byte)))
}

/// `bytes` as text, without a last character that more bytes could complete. They are at `offset`
/// in the caller's text.
pub(crate) fn checked_start(bytes: &[u8], offset: u64) -> Result<&str> {
    let whole = &bytes[..whole_length(bytes)];
    simdutf8::basic::from_utf8(whole).map_err(|_| {
        let at = str::from_utf8(whole).map_or_else(|fault| fault.valid_up_to(), |_| 0);
        invalid_at(offset + at as u64, whole[at])
    })
}

pub(crate) fn invalid_at(offset: u64, byte: u8) -> Error {
    error!(
        InvalidArgument,
        "the text is not UTF-8: the byte {byte:#04X} at offset {offset} starts no character"
    )
}

/// The length of `bytes` without a last character that more bytes could complete.
pub(crate) fn whole_length(bytes: &[u8]) -> usize {
    let last_three = bytes.len().saturating_sub(3)..bytes.len();
    let is_partial = |tail| str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
    match last_three.rev().find(|&at| !is_continuation(bytes[at])) {
        Some(start) if is_partial(&bytes[start..]) => start,
        _ => bytes.len(),
    }
}

/// Whether `byte` is inside a character and not its first.
#[inline]
pub(crate) fn is_continuation(byte: u8) -> bool {
    (byte as i8) < -0x40
}

/// The length of the character that starts with `first`.
#[inline]
pub(crate) fn char_len(first: u8) -> usize {
    (0x4322_1111_1111_1111_u64 >> (first >> 4 << 2)) as usize & 7
}

/// The character that starts at `at` of the UTF-8 in `bytes`, and its length.
#[inline(always)]
pub(crate) fn char_at(bytes: &[u8], at: usize) -> (char, usize) {
    let first = bytes[at] as u32;
    let more = |i: usize| bytes[at + i] as u32 & 0x3F;
    let (code, len) = match first {
        ..0x80 => (first, 1),
        0x80..0xE0 => ((first & 0x1F) << 6 | more(1), 2),
        0xE0..0xF0 => ((first & 0xF) << 12 | more(1) << 6 | more(2), 3),
        _ => ((first & 7) << 18 | more(1) << 12 | more(2) << 6 | more(3), 4),
    };
    (char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), len)
}
