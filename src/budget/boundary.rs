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
    paragraph
        .or_else(|| last_sentence(text, from, limit, true))
        .or_else(|| line_ends().next())
        .or_else(|| last_sentence(text, from, limit, false))
}

/// The end of a sentence. Unless it `must_be_sure`, that includes one before a small letter.
#[inline(never)]
fn last_sentence(text: &str, from: usize, limit: usize, must_be_sure: bool) -> Option<usize> {
    for (at, stop) in text.get(from..limit)?.rmatch_indices(ends_sentence) {
        let before = &text[..from + at];
        let after = text[before.len() + stop.len()..limit].trim_start_matches(closes);
        let end = limit - after.trim_start().len();
        let (rest, next) = (&text[limit - after.len()..], &text[end..]);
        let is_end = if !stop.is_ascii() {
            !rest.starts_with(is_trailing)
        } else if !rest.starts_with(char::is_whitespace) || next.starts_with(continues) {
            // The stop is part of a number, a name, a URL or an expression.
            false
        } else if before.ends_with(' ') {
            // French leaves a space before its marks, but so does `a ? b : c`.
            !must_be_sure && !next[..next.floor_char_boundary(120)].contains(" :")
        } else {
            let is_doubtful = next.starts_with(|c| class(c) == Class::Lower);
            !(must_be_sure && is_doubtful || stop == "." && is_abbreviation(before, next))
        };
        if is_end && is_grapheme_boundary(text, end) {
            return Some(end);
        }
    }
    None
}

/// Whether the full stop between these two ends an abbreviation, an initial or an item's number.
fn is_abbreviation(before: &str, next: &str) -> bool {
    const KNOWN: &str = "Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Capt Col Lt Sgt Fig Eq vs cf";
    let rest = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let word = &before[rest.len()..];
    match word.as_bytes() {
        // `1. First`
        [b'0'..=b'9', ..] => rest.trim_end_matches(' ').bytes().last().is_none_or(|c| c == b'\n'),
        // `e.g.`, `U.S.` and `John F. Kennedy`
        [letter] => rest.ends_with('.') || letter.is_ascii_uppercase() && rest.ends_with(' '),
        // `No. 5` and `pp. 12`
        b"No" | b"pp" | b"Vol" => next.starts_with(|c: char| c.is_ascii_digit()),
        _ => KNOWN.split(' ').any(|known| known == word),
    }
}

/// Punctuation that starts no sentence.
fn continues(c: char) -> bool {
    matches!(c, '=' | ':' | ';' | ',' | '.' | '?' | '&' | ')' | '}')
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
