//! The text of a pattern as it is being read, and its respelling in Oniguruma's dialect.

use crate::{Error, Result, error::error};
use alloc::string::String;

/// Regex engines share most of their syntax, but differ in what some of it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// That of tokenizer.json, and so of a [`Spec`](crate::Spec).
    Oniguruma,
    /// That of fancy-regex, which tiktoken and tokenizers 1.0 use.
    Tiktoken,
}

pub struct Reader<'a> {
    source: &'a str,
    pub rest: &'a str,
    pub dialect: Dialect,
    /// The first `copied` bytes of the source, as Oniguruma would have them.
    respelled: String,
    copied: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, dialect: Dialect) -> Self {
        Self { source, rest: source, dialect, respelled: String::new(), copied: 0 }
    }

    pub fn is_tiktoken(&self) -> bool {
        self.dialect == Dialect::Tiktoken
    }

    pub fn position(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    /// Reads `prefix`, if it comes next.
    #[inline(never)]
    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    #[inline(never)]
    pub fn next_char(&mut self) -> Result<char> {
        let mut chars = self.rest.chars();
        let c = chars.next().ok_or_else(|| self.refuse("it ends too soon"))?;
        self.rest = chars.as_str();
        Ok(c)
    }

    /// Reads through `end`, and gives what came before it.
    #[inline(never)]
    pub fn through(&mut self, end: char) -> Result<&'a str> {
        let (text, start) = (self.source, self.position());
        while self.next_char()? != end {}
        Ok(&text[start..self.position() - 1])
    }

    /// Reads up to `most` digits. Eight or fewer cannot overflow.
    #[inline(never)]
    pub fn number(&mut self, radix: u32, most: usize) -> Option<u32> {
        let mut number = None;
        for digit in self.rest.bytes().take(most).map_while(|c| char::from(c).to_digit(radix)) {
            number = Some(number.unwrap_or(0) * radix + digit);
            self.rest = &self.rest[1..];
        }
        number
    }

    /// Notes that Oniguruma spells what was read from `start` on as `parts`.
    #[inline(never)]
    pub fn respell(&mut self, start: usize, parts: &[&str]) {
        self.respelled.push_str(&self.source[self.copied..start]);
        parts.iter().for_each(|part| self.respelled.push_str(part));
        self.copied = self.position();
    }

    /// Where the respelling has got to, for [`Self::insert`].
    pub fn mark(&self) -> usize {
        self.respelled.len() + self.position() - self.copied
    }

    /// Adds to the respelling at an earlier place.
    pub fn insert(&mut self, mark: usize, text: &str) {
        self.respell(self.position(), &[]);
        self.respelled.insert_str(mark, text);
    }

    pub fn into_respelled(mut self) -> String {
        self.respell(self.position(), &[]);
        self.respelled
    }

    #[cold]
    pub fn refuse(&self, reason: &str) -> Error {
        let shown = &self.source[..self.source.floor_char_boundary(500)];
        let at = self.position();
        error!(Unsupported, "the pattern `{shown}` cannot be used: {reason}, at byte {at}")
    }
}
