//! The places where a reader would cut a text.
//!
//! The `last_` functions look for a position in `from < at <= limit`, and the `first_` ones in
//! `from <= at < limit`. All of them keep graphemes whole.

use crate::text::unicode::{Class, class, is_grapheme_boundary};

/// The best cut for a piece that should reach past `from`: the end of a paragraph, or else of a
/// sentence, or else of a line. Lines come last because prose is often wrapped in mid-sentence.
pub(super) fn last_break(text: &str, from: usize, limit: usize) -> Option<usize> {
    let line_ends = || {
        let stretch = text.as_bytes().get(from..limit).unwrap_or_default();
        memchr::memrchr_iter(b'\n', stretch).map(|at| from + at + 1)
    };
    let is_blank =
        |&end: &usize| text[..end - 1].trim_end_matches([' ', '\t', '\r']).ends_with('\n');
    let paragraph = line_ends().find(is_blank);
    paragraph.or_else(|| last_sentence(text, from, limit)).or_else(|| line_ends().next())
}

fn last_sentence(text: &str, from: usize, limit: usize) -> Option<usize> {
    let mut doubtful = None;
    for (at, stop) in text.get(from..limit)?.rmatch_indices(ends_sentence) {
        let after = text[from + at + stop.len()..limit].trim_start_matches(closes);
        let next = text[limit - after.len()..].chars().next()?;
        // Without a space, a Latin stop is part of a number, a name or a URL.
        let is_whole = if stop.is_ascii() { next.is_whitespace() } else { !is_trailing(next) };
        let end = limit - after.trim_start().len();
        if is_whole && is_grapheme_boundary(text, end) {
            // Before a small letter, a full stop more often ends an abbreviation.
            if !text[end..].starts_with(|c| class(c) == Class::Lower) {
                return Some(end);
            }
            doubtful = doubtful.or(Some(end));
        }
    }
    doubtful
}

/// After a space, or in Chinese and Japanese, which have none, after a clause.
pub(super) fn last_word(text: &str, from: usize, limit: usize) -> Option<usize> {
    let parts_words = |c: char| c.is_whitespace() || is_trailing(c) && c >= '\u{3000}';
    let ends = text[from..limit].rmatch_indices(parts_words).map(|(at, c)| from + at + c.len());
    let at_limit = text[limit..].starts_with(char::is_whitespace).then_some(limit);
    at_limit.into_iter().chain(ends).find(|&at| is_grapheme_boundary(text, at))
}

/// Where a word starts after a space.
pub(super) fn first_word(text: &str, from: usize, limit: usize) -> Option<usize> {
    (from..limit).filter(|&at| text.is_char_boundary(at)).find(|&at| {
        text[..at].ends_with(char::is_whitespace)
            && !text[at..].starts_with(char::is_whitespace)
            && is_grapheme_boundary(text, at)
    })
}

pub(super) fn last_grapheme(text: &str, from: usize, limit: usize) -> Option<usize> {
    (from + 1..limit + 1).rfind(|&at| text.is_char_boundary(at) && is_grapheme_boundary(text, at))
}

pub(super) fn first_grapheme(text: &str, from: usize, limit: usize) -> Option<usize> {
    (from..limit).find(|&at| text.is_char_boundary(at) && is_grapheme_boundary(text, at))
}

/// Latin and CJK stops, and those of Armenian, Arabic, Urdu, Devanagari, Burmese, Ethiopic and Khmer.
fn ends_sentence(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '。' | '｡' | '！' | '？')
        || matches!(c, '\u{589}' | '\u{61F}' | '\u{6D4}' | '।' | '॥' | '။' | '።' | '។')
}

/// A quotation mark or bracket that stays with the sentence before it.
fn closes(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '»' | '’' | '”' | '」' | '』' | '）' | '】' | '》')
}

/// Punctuation that belongs to the text before it.
fn is_trailing(c: char) -> bool {
    ends_sentence(c) || closes(c) || matches!(c, '，' | '、' | '；' | '：')
}
