//! The general engine for native builds.

use super::Regex;
use crate::{Result, error::error};
use alloc::{boxed::Box, string::String};
use core::ops::Range;
use fancy_regex::RegexBuilder;

pub fn compile(pattern: &str) -> Result<Box<dyn Regex>> {
    let regex = RegexBuilder::new(&translate(pattern))
        .oniguruma_mode(true)
        .multi_line(true)
        // The default gives up on a long text in which a simple pattern merely has no match.
        .backtrack_limit(usize::MAX)
        .build()
        .map_err(|cause| error!(Unsupported, "the pattern `{pattern}` cannot be used: {cause}"))?;
    Ok(Box::new(regex))
}

impl Regex for fancy_regex::Regex {
    fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()> {
        for next in self.find_iter(text) {
            let next = next.map_err(|cause| {
                error!(LimitExceeded, "the pattern `{self}` is too costly on this text: {cause}")
            })?;
            found(next.range());
        }
        Ok(())
    }
}

/// Word boundaries, spelled out so that they follow Oniguruma's `\w`.
const BOUNDARIES: [(&str, &str); 2] =
    [(r"\b", r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))"), (r"\B", r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))")];

/// What means something else in Oniguruma, outside brackets.
const OUTSIDE_CLASSES: [(&str, &str); 6] = [
    (r"\w", r"[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}²³¹¼½¾]"),
    (r"\W", r"[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}²³¹¼½¾]"),
    ("(?m", "(?s"),
    ("(?im", "(?is"),
    ("(?-m", "(?-s"),
    // The same matches, in strides: a step for each space would overflow fancy-regex's stack.
    (r"\s+(?!\S)", r"(?:(?>\s{512})(?=\s\s))*\s+(?!\S)"),
];

/// And inside them, where POSIX's names are not confined to ASCII.
const INSIDE_CLASSES: [(&str, &str); 11] = [
    (r"\w", r"[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}]"),
    (r"\W", r"[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}]"),
    ("[:word:]", r"[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}]"),
    ("[:alnum:]", r"[\p{Alphabetic}\p{Nd}]"),
    ("[:alpha:]", r"\p{Alphabetic}"),
    ("[:blank:]", r"[\p{Zs}\t]"),
    ("[:digit:]", r"\p{Nd}"),
    ("[:lower:]", r"\p{Lowercase}"),
    ("[:upper:]", r"\p{Uppercase}"),
    ("[:punct:]", r"[\p{P}\p{S}]"),
    ("[:space:]", r"\s"),
];

/// Respells what fancy-regex's own Oniguruma mode leaves different.
fn translate(mut pattern: &str) -> String {
    let (mut translated, mut depth) = (String::new(), 0usize);
    while let Some(c) = pattern.chars().next() {
        if let Some((old, new)) =
            BOUNDARIES.iter().find(|(old, _)| depth == 0 && pattern.starts_with(old))
        {
            translated.push_str(&translate(new));
            pattern = &pattern[old.len()..];
            continue;
        }
        let respellings = if depth == 0 { &OUTSIDE_CLASSES[..] } else { &INSIDE_CLASSES };
        let (old, new) = respellings
            .iter()
            .copied()
            .find(|(old, _)| pattern.starts_with(old))
            .unwrap_or_else(|| {
                depth = (depth + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
                let whole = &pattern[..pattern.ceil_char_boundary(if c == '\\' { 2 } else { 1 })];
                (whole, whole)
            });
        translated.push_str(new);
        pattern = &pattern[old.len()..];
    }
    translated
}
