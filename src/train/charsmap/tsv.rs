//! Reads SentencePiece's rule files: `41 302 300<TAB>1EA6<TAB># a comment`.

use super::rules::Rules;
use crate::{Result, error::bail};
use alloc::string::String;

/// SentencePiece looks at no more than 32 rules that match at one place, so a key of up to 31
/// characters is always found.
const MAX_KEY_CHARS: usize = 31;

/// The most characters that a rule may put out, which bounds how much a text can grow.
const MAX_REPLACEMENT_CHARS: usize = 256;

pub(super) fn parse(text: &str) -> Result<Rules> {
    let mut rules = Rules::default();
    let text = text.trim_start_matches('\u{FEFF}');
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let line = line.split('#').next().unwrap_or_default();
        if line.trim().is_empty() {
            continue;
        }
        // With no second column, the rule deletes. A spreadsheet may have quoted the columns.
        let mut columns = line.split('\t').map(|column| column.trim_matches('"'));
        let key = code_points(columns.next().unwrap_or_default(), number, MAX_KEY_CHARS)?;
        let new = code_points(columns.next().unwrap_or_default(), number, MAX_REPLACEMENT_CHARS)?;
        if key.is_empty() {
            bail!(InvalidFile, "line {number} of the rules has nothing before its first tab");
        }
        if rules.replacements.insert(key, new.clone()).is_some_and(|earlier| earlier != new) {
            bail!(InvalidFile, "line {number} of the rules contradicts an earlier one; remove one");
        }
    }
    if !text.contains('\t') {
        bail!(
            InvalidFile,
            "the rules hold no tab: each line is hex code points, a tab, and those to put instead"
        );
    }
    Ok(rules)
}

fn code_points(column: &str, line: usize, most: usize) -> Result<String> {
    let mut text = String::new();
    for (index, code) in column.split_whitespace().enumerate() {
        let digits = code.strip_prefix(['U', 'u']).and_then(|code| code.strip_prefix('+'));
        let digits = digits.or(code.strip_prefix("0x")).unwrap_or(code);
        match u32::from_str_radix(digits, 16).ok().and_then(char::from_u32) {
            _ if index == most => {
                bail!(
                    LimitExceeded,
                    "line {line} of the rules has over {most} code points in a row"
                )
            }
            Some(c) if c != '\0' => text.push(c),
            _ => bail!(
                InvalidFile,
                "line {line} of the rules has \"{code:.40}\" where a hex code point from 1 to \
                 10FFFF should be; a rule is code points, a tab, and those to put instead"
            ),
        }
    }
    Ok(text)
}
