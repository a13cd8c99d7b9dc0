//! One word at a time: the pattern's alternatives, tried in its order.

use super::rules::{Contractions, Digits, Family, Letters, Scanner};
use crate::text::unicode::{Class, class};

/// A set of [`Class`]es.
type Classes = u16;

const UPPER: Classes = 1 << Class::Upper as u8;
const LOWER: Classes = 1 << Class::Lower as u8;
const MARK: Classes = 1 << Class::Mark as u8;
const UNCASED: Classes = 1 << Class::Letter as u8;
const NUMBER: Classes = 1 << Class::Number as u8;
const WHITESPACE: Classes = 1 << Class::Whitespace as u8;
const SYMBOL: Classes = 1 << Class::Punctuation as u8 | 1 << Class::Symbol as u8;
const OTHER: Classes = 1 << Class::Other as u8;

impl Scanner {
    /// Where the word that starts at `at` ends.
    #[inline(never)]
    pub(super) fn word_end(&self, text: &str, at: usize) -> usize {
        let Some(first) = text[at..].chars().next() else { return at };
        let second = at + first.len_utf8();
        let letters =
            UPPER | LOWER | UNCASED | if self.letters == Letters::Plain { 0 } else { MARK };
        let symbols = match (self.family, self.letters) {
            (Family::DeepSeek, _) => SYMBOL,
            (_, Letters::WithMarks) => SYMBOL | OTHER,
            _ => SYMBOL | OTHER | MARK,
        };

        if self.contractions != Contractions::Suffixes
            && let Some(len) = self.contraction_len(text, at)
        {
            return at + len;
        }
        if self.family == Family::DeepSeek && first.is_ascii_punctuation() {
            let end = run(text, second, |c| c.is_ascii_alphabetic());
            if end > second {
                return end;
            }
        }
        if is(first, letters) {
            return self.letters_end(text, at, letters);
        }
        if self.leads_letters(first) && text[second..].starts_with(|c| is(c, letters)) {
            return self.letters_end(text, second, letters);
        }

        let body = if first == ' ' { second } else { at };
        let digits_end = match self.digits {
            Digits::Run => run(text, body, |c| is(c, NUMBER)),
            Digits::Single | Digits::Triples => {
                let most = if self.digits == Digits::Single { 1 } else { 3 };
                let digits = text[at..].chars().take(most).take_while(|&c| is(c, NUMBER));
                at + digits.map(char::len_utf8).sum::<usize>()
            }
            Digits::Unmatched => at,
        };
        if digits_end > body {
            return digits_end;
        }
        let symbols_end = run(text, body, |c| is(c, symbols));
        if symbols_end > body {
            return run(text, symbols_end, |c| self.follows_symbols(c));
        }
        if is(first, WHITESPACE) {
            return self.whitespace_end(text, at);
        }

        // Nothing matches here, so the word is the gap up to the next match.
        let end = run(text, at, |c| is(c, NUMBER | OTHER));
        let last_leads_letters = text[end..].starts_with(|c| is(c, letters));
        if last_leads_letters { text.floor_char_boundary(end - 1) } else { end }
    }

    /// The length of the contraction at `at`, with its apostrophe.
    pub(super) fn contraction_len(&self, text: &str, at: usize) -> Option<usize> {
        let rest = text.as_bytes()[at..].strip_prefix(b"'")?;
        let case_bit = match self.contractions {
            Contractions::Ignored => return None,
            Contractions::LowerCaseWords => 0,
            // The long s folds to `s`.
            _ if self.long_s_is_s && rest.starts_with("ſ".as_bytes()) => return Some(3),
            _ => 0x20,
        };
        match [0, 1].map(|i| rest.get(i).map_or(0, |byte| byte | case_bit)) {
            [b's' | b't' | b'm' | b'd', _] => Some(2),
            [b'r' | b'v', b'e'] | [b'l', b'l'] => Some(3),
            _ => None,
        }
    }

    fn leads_letters(&self, c: char) -> bool {
        match self.family {
            Family::Gpt2 => c == ' ',
            Family::Gpt4 => !is_line_break(c) && !is(c, NUMBER),
            Family::DeepSeek => !is_line_break(c) && !is(c, SYMBOL),
        }
    }

    fn follows_symbols(&self, c: char) -> bool {
        self.family != Family::Gpt2 && is_line_break(c) || self.slashes_follow_symbols && c == '/'
    }

    fn letters_end(&self, text: &str, at: usize, letters: Classes) -> usize {
        if self.letters != Letters::ByCase {
            return run(text, at, |c| is(c, letters));
        }
        let has_case = |c: char, case| (c.is_ascii() || !self.only_ascii_has_case) && is(c, case);
        let capitals_end = run(text, at, |c| is(c, letters) && !has_case(c, LOWER));
        let mut end = run(text, capitals_end, |c| is(c, letters) && !has_case(c, UPPER));
        if end == capitals_end {
            // The regex prefers a word that ends in a small letter, and backtracks to find one:
            // uncased letters serve.
            let kept = text[at..end].trim_end_matches(|c| has_case(c, UPPER)).len();
            if kept > 0 {
                end = at + kept;
            }
        }
        match self.contractions {
            Contractions::Suffixes => end + self.contraction_len(text, end).unwrap_or(0),
            _ => end,
        }
    }

    fn whitespace_end(&self, text: &str, at: usize) -> usize {
        let end = run(text, at, |c| is(c, WHITESPACE));
        let is_final = end == text.len();
        if self.family != Family::Gpt2
            && !(is_final && self.final_whitespace_is_whole)
            && let Some(last_break) = text[at..end].rfind(is_line_break)
        {
            return at + last_break + 1;
        }
        // The last of several is left to lead the next word.
        let last = text.floor_char_boundary(end - 1);
        if is_final || last == at { end } else { last }
    }
}

#[inline]
fn is(c: char, classes: Classes) -> bool {
    classes >> class(c) as u8 & 1 != 0
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\r' | '\n')
}

/// The end of the run of wanted characters that starts at `at`.
#[inline]
fn run(text: &str, at: usize, wanted: impl Fn(char) -> bool) -> usize {
    text[at..].find(|c| !wanted(c)).map_or(text.len(), |len| at + len)
}
