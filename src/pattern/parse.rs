//! Recognises the patterns that are one character class with a count, such as `\p{N}{1,3}`.
//!
//! Whatever is in the least doubt gives `None`, and is left to the general engine.

use super::CharClass;
use crate::text::unicode::{Class, DIGIT, Properties};
use alloc::vec::Vec;

const METACHARACTERS: &str = r"\^$.|?*+()[]{}";

/// Whether `pattern` matches only itself.
pub fn is_literal(pattern: &str) -> bool {
    !pattern.chars().any(|c| METACHARACTERS.chars().any(|meta| meta == c))
}

/// The class, and the least and most of it that a match takes.
pub fn repeated_class(pattern: &str) -> Option<(CharClass, [usize; 2])> {
    let mut parser = Parser { rest: pattern, properties: 0, ranges: Vec::new() };
    let negated = parser.class()?;
    // Falcon writes its count out: `[0-9][0-9][0-9]`.
    let class = &pattern[..pattern.len() - parser.rest.len()];
    let copies = (1..).find(|_| !parser.eat(class))?;
    let [least, most] = if copies > 1 { [copies; 2] } else { parser.count()? };
    let is_plain = parser.rest.is_empty() && (1..=most).contains(&least);
    is_plain.then(|| (CharClass::new(parser.properties, parser.ranges, negated), [least, most]))
}

struct Parser<'a> {
    rest: &'a str,
    properties: Properties,
    ranges: Vec<[char; 2]>,
}

impl Parser<'_> {
    /// Reads a class, and says whether it is negated.
    fn class(&mut self) -> Option<bool> {
        if !self.eat("[") {
            if !self.eat_property() {
                let c = self.character(METACHARACTERS)?;
                self.ranges.push([c, c]);
            }
            return Some(false);
        }
        let negated = self.eat("^");
        loop {
            if !self.eat_property() {
                let first = self.character("[]&-")?;
                let last = if self.eat("-") { self.character("[]&-")? } else { first };
                self.ranges.push((first <= last).then_some([first, last])?);
            }
            if self.eat("]") {
                return Some(negated);
            }
        }
    }

    fn eat_property(&mut self) -> bool {
        const NAMED: [(&str, Properties); 7] = [
            (r"\d", DIGIT),
            (r"\s", Class::Whitespace.bit()),
            (r"\p{L}", Class::Upper.bit() | Class::Lower.bit() | Class::Letter.bit()),
            (r"\p{M}", Class::Mark.bit()),
            (r"\p{N}", Class::Number.bit()),
            (r"\p{P}", Class::Punctuation.bit()),
            (r"\p{S}", Class::Symbol.bit()),
        ];
        let found = NAMED.iter().find(|(name, _)| self.eat(name));
        found.inspect(|(_, properties)| self.properties |= properties).is_some()
    }

    /// One character, which must be escaped if it is `special`.
    fn character(&mut self, special: &str) -> Option<char> {
        let escaped = self.eat("\\");
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        if !escaped {
            return special.chars().all(|other| other != c).then_some(c);
        }
        match c {
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' => {
                let (digits, rest) = self.rest.split_at_checked(4)?;
                self.rest = rest;
                char::from_u32(digits.chars().try_fold(0, |n, c| Some(n * 16 + c.to_digit(16)?))?)
            }
            _ => (c == ' ' || c.is_ascii_punctuation()).then_some(c),
        }
    }

    fn count(&mut self) -> Option<[usize; 2]> {
        if !self.eat("{") {
            return Some([1, if self.eat("+") { usize::MAX } else { 1 }]);
        }
        let least = self.number()?;
        let most = if self.eat(",") { self.number().unwrap_or(usize::MAX) } else { least };
        self.eat("}").then_some([least, most])
    }

    /// Four digits at most, so that it cannot overflow.
    #[inline(never)]
    fn number(&mut self) -> Option<usize> {
        let len = self.rest.bytes().take(4).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at(len);
        self.rest = rest;
        digits.bytes().map(|digit| usize::from(digit - b'0')).reduce(|n, digit| n * 10 + digit)
    }

    #[inline(never)]
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }
}
