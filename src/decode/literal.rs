//! Finding and replacing a literal in a token that may not have ended yet.

use super::pieces::Pieces;
use crate::text::utf8;

/// Where `pattern` is in `text`, or may begin if the token goes on. Failing both, the end.
pub(super) fn find(text: &[u8], ends: bool, pattern: &[u8]) -> usize {
    let Some(&first) = pattern.first() else { return 0 };
    let starts_match =
        |rest: &[u8]| rest.starts_with(pattern) || !ends && pattern.starts_with(rest);
    (0..text.len()).find(|&at| text[at] == first && starts_match(&text[at..])).unwrap_or(text.len())
}

/// Copies `text` with each `pattern` replaced, up to where one may begin. Says how far that is.
pub(super) fn replace(
    text: &[u8],
    ends: bool,
    pattern: &[u8],
    content: &[u8],
    out: &mut Pieces,
) -> usize {
    if pattern.is_empty() {
        // It is found before each character, and at the end.
        for &byte in text {
            out.push(if utf8::is_continuation(byte) { b"" } else { content });
            out.push(&[byte]);
        }
        out.push(if ends { content } else { b"" });
        return text.len();
    }
    let mut rest = text;
    loop {
        let (before, from) = rest.split_at(find(rest, ends, pattern));
        out.push(before);
        let Some(after) = from.strip_prefix(pattern) else { return text.len() - from.len() };
        out.push(content);
        rest = after;
    }
}
