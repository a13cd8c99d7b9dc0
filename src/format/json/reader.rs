//! A pull parser over hifijson's lexer, which gets whatever [`scan`] has no shortcut for.

use super::{
    number, scan,
    value::{Members, Value},
};
use crate::{
    Error, Result,
    error::{bail, error},
};
use alloc::{borrow::Cow, vec::Vec};
use hifijson::{Read, SliceLexer, num::LexWrite, str::LexAlloc, token::Lex};

/// Lists and objects inside one another. Real files reach about eight.
const MAX_DEPTH: u32 = 64;

/// Values that are kept as a tree. A vocabulary and its merges are streamed, and do not count.
const MAX_VALUES: u32 = 1 << 22;

/// Walks a JSON text: `open` a list or an object, then take an item for as long as there is `more`.
pub struct Reader<'a> {
    file: &'a [u8],
    lexer: SliceLexer<'a>,
    checked: scan::Checked<'a>,
    /// The latest token was an opening bracket, so no comma is due.
    just_opened: bool,
    depth: u32,
    values: u32,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        let (lexer, checked) = (SliceLexer::new(file), scan::Checked::default());
        Self { file, lexer, checked, just_opened: false, depth: 0, values: 0 }
    }

    /// Reads a whole file that holds one object.
    #[inline(never)]
    pub fn parse_object(file: &'a [u8]) -> Result<Value<'a>> {
        let mut reader = Self::new(file);
        let members = reader.members()?;
        reader.finish()?;
        Ok(Value::Object(members))
    }

    /// A second reader that goes on from this place.
    pub fn fork(&self) -> Self {
        Self { lexer: SliceLexer::new(self.lexer.as_slice()), ..*self }
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        self.lexer.peek_next().filter(|&byte| byte > b' ').or_else(|| self.peek_past_whitespace())
    }

    #[inline(never)]
    fn peek_past_whitespace(&mut self) -> Option<u8> {
        self.skip(scan::indentation(self.lexer.as_slice()));
        self.lexer.ws_peek()
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        self.lexer = SliceLexer::new(&self.lexer.as_slice()[len..]);
    }

    /// Whether a number comes next.
    pub fn at_number(&mut self) -> bool {
        matches!(self.peek(), Some(b'-' | b'0'..=b'9'))
    }

    #[inline]
    fn take(&mut self, byte: u8, name: &str) -> Result<()> {
        if self.peek() != Some(byte) {
            return Err(self.expected(name));
        }
        self.lexer.take_next();
        Ok(())
    }

    /// Enters a list with `[`, or an object with `{`.
    #[inline(never)]
    pub fn open(&mut self, bracket: u8) -> Result<()> {
        self.take(bracket, if bracket == b'[' { "a list" } else { "an object" })?;
        self.just_opened = true;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            bail!(LimitExceeded, "the JSON is nested more than {MAX_DEPTH} deep");
        }
        Ok(())
    }

    /// Moves to the next item and says so, or leaves through the closing `bracket`.
    pub fn more(&mut self, bracket: u8) -> Result<bool> {
        let is_first = core::mem::take(&mut self.just_opened);
        if self.peek() == Some(bracket) {
            self.lexer.take_next();
            self.depth -= 1;
            return Ok(false);
        }
        if !is_first {
            self.take(b',', "a comma or a closing bracket")?;
            if self.peek() == Some(bracket) {
                return Err(self.expected("no comma before the closing bracket"));
            }
        }
        Ok(true)
    }

    /// The next key of an object, or `None` at its end.
    #[inline(never)]
    pub fn key(&mut self) -> Result<Option<Cow<'a, str>>> {
        if !self.more(b'}')? {
            return Ok(None);
        }
        let key = self.text()?;
        self.take(b':', "a colon")?;
        Ok(Some(key))
    }

    /// A list of a string and one more item.
    #[inline]
    pub fn pair<T>(&mut self, second: fn(&mut Self) -> Result<T>) -> Result<(Cow<'a, str>, T)> {
        self.take(b'[', "a list of two")?;
        let first = self.text()?;
        self.take(b',', "a list of two")?;
        let second = second(self)?;
        self.take(b']', "a list of two")?;
        Ok((first, second))
    }

    #[inline(never)]
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        self.take(b'"', "a string")?;
        let rest = self.lexer.as_slice();
        match scan::plain_string(rest).and_then(|len| self.checked.get(rest, len)) {
            Some(text) => {
                self.skip(text.len() + 1);
                Ok(Cow::Borrowed(text))
            }
            None => self.any_text(),
        }
    }

    #[inline(never)]
    fn any_text(&mut self) -> Result<Cow<'a, str>> {
        self.lexer.str_string().map_err(|_| self.expected("a well-formed string in UTF-8"))
    }

    #[inline(never)]
    fn digits(&mut self) -> Result<&'a str> {
        self.peek();
        let digits = self.lexer.num_string().validated();
        digits.map(|(digits, _)| digits).map_err(|_| self.expected("a number"))
    }

    pub fn float(&mut self) -> Result<f64> {
        number::parse(self.digits()?).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn integer(&mut self) -> Result<u32> {
        self.peek();
        if let Some((value, len)) = scan::plain_integer(self.lexer.as_slice()) {
            self.skip(len);
            return Ok(value);
        }
        self.digits()?.parse().map_err(|_| self.expected("a whole number from 0 to 4294967295"))
    }

    /// Reads the next value into a tree.
    #[inline(never)]
    pub fn value(&mut self) -> Result<Value<'a>> {
        self.values += 1;
        if self.values > MAX_VALUES {
            bail!(LimitExceeded, "the JSON has over {MAX_VALUES} values beside its vocabulary");
        }
        let next = self.peek();
        // Python writes these, and some models' config.json holds them.
        if ["NaN", "Infinity", "-Infinity"]
            .iter()
            .any(|word| self.lexer.strip_prefix(word.as_bytes()))
        {
            return Ok(Value::Null);
        }
        Ok(match next {
            Some(b'"') => Value::Text(self.text()?),
            Some(b'{') => Value::Object(self.members()?),
            Some(b'[') => {
                let mut items = Vec::new();
                self.open(b'[')?;
                while self.more(b']')? {
                    items.push(self.value()?);
                }
                Value::List(items)
            }
            Some(b'-' | b'0'..=b'9') => Value::Number(self.digits()?),
            _ => match self.lexer.null_or_bool() {
                Some(word) => word.map_or(Value::Null, Value::Bool),
                None => return Err(self.expected("a value")),
            },
        })
    }

    fn members(&mut self) -> Result<Members<'a>> {
        let mut members = Vec::new();
        self.open(b'{')?;
        while let Some(key) = self.key()? {
            members.push((key, self.value()?));
        }
        Ok(members)
    }

    /// Passes over a list of any length.
    pub fn skip_list(&mut self) -> Result<()> {
        let values = self.values;
        self.open(b'[')?;
        while self.more(b']')? {
            self.value()?;
            self.values = values;
        }
        Ok(())
    }

    /// Checks that nothing is left.
    #[inline(never)]
    pub fn finish(&mut self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the file")))
    }

    /// Says what should be at this place.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let left = self.lexer.as_slice().len();
        if left == 0 {
            return error!(
                InvalidFile,
                "the JSON is cut short: expected {what}; get the file again"
            );
        }
        let mut lines = self.file[..self.file.len() - left].rsplit(|&byte| byte == b'\n');
        let column = lines.next().map_or(0, <[u8]>::len) + 1;
        error!(InvalidFile, "expected {what} at line {}, column {column}", lines.count() + 1)
    }
}
