//! Bytes that may not be UTF-8: tokens can end in the middle of a character.

use alloc::{string::String, vec::Vec};

pub(super) use crate::text::utf8::whole_length;

pub(super) const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// What becomes of bytes that are not UTF-8.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Invalid {
    Replace,
    Keep,
}

/// How many U+FFFD stand for a character that is cut short.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Replacement {
    /// One, as Unicode recommends and byte-level vocabularies do.
    PerSequence,
    /// One for each byte, as byte fallback does.
    PerByte,
}

pub(super) fn as_str(bytes: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(bytes).ok()
}

/// Overwrites a partial last character with bytes that nothing can complete.
pub(super) fn spoil_partial(bytes: &mut [u8]) {
    let whole = whole_length(bytes);
    bytes[whole..].fill(0xFF);
}

/// Visits each valid stretch of `bytes`, and with `true` each part that one U+FFFD stands for.
pub(super) fn for_each_part(bytes: &[u8], how: Replacement, mut visit: impl FnMut(&[u8], bool)) {
    let longest = if how == Replacement::PerByte { 1 } else { 3 };
    for chunk in bytes.utf8_chunks() {
        if !chunk.valid().is_empty() {
            visit(chunk.valid().as_bytes(), false);
        }
        chunk.invalid().chunks(longest).for_each(|part| visit(part, true));
    }
}

/// `bytes` as text, in place unless some have to be replaced.
pub(super) fn into_string(mut bytes: Vec<u8>, how: Replacement) -> String {
    if as_str(&bytes).is_none() {
        let mut mended = Vec::with_capacity(bytes.len());
        for_each_part(&bytes, how, |part, is_invalid| {
            mended.extend_from_slice(if is_invalid { REPLACEMENT } else { part });
        });
        bytes = mended;
    }
    // SAFETY: the bytes passed validation, or were joined from valid stretches and U+FFFD.
    unsafe { String::from_utf8_unchecked(bytes) }
}
