//! One line: an object, of which one field is kept and the others are only checked.

use crate::string::unescape;

type Result<T = ()> = std::result::Result<T, String>;

/// Lists and objects inside one another.
const MAX_DEPTH: u32 = 256;

/// Python writes the last three, which are not JSON, for missing and endless numbers.
const WORDS: [&str; 6] = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    whole: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn new(whole: &'a [u8]) -> Result<Self> {
        if simdutf8::basic::from_utf8(whole).is_err() {
            let column =
                str::from_utf8(whole).map_or_else(|error| error.valid_up_to() + 1, str::len);
            return Err(format!(
                "byte {column} is not UTF-8; convert the file first, with iconv for instance"
            ));
        }
        Ok(Self { whole, rest: whole })
    }

    /// Appends the string under the key `field` to `texts`. Of two such keys the last counts.
    pub fn read_field(self, field: &str, texts: &mut Vec<u8>) -> Result {
        let (mut line, start) = (self, texts.len());
        if line.peek() == Some(b'[') {
            return Err("this is a list; put an object on each line, as jq -c '.[]' does".into());
        }
        if line.peek() != Some(b'{') {
            return Err(line.expected("an object such as {\"text\": \"…\"}"));
        }
        let mut first_byte = None;
        line.members(texts, |line, texts, key| {
            let is_field = texts[key..] == *field.as_bytes();
            texts.truncate(if is_field { start } else { key });
            if is_field {
                first_byte = line.peek();
                if first_byte == Some(b'"') {
                    return line.string(texts);
                }
            }
            line.skip(texts, 1)
        })?;
        if line.rest.starts_with(b"\r{") {
            return Err("the lines end in a bare CR; convert them to LF or CRLF".into());
        }
        if line.peek().is_some() {
            return Err(line.expected("the end of the line"));
        }
        let kind = match first_byte {
            Some(b'"') => return Ok(()),
            None => return Err(self.missing(field)),
            Some(b'n') => "null",
            Some(b'[') => "a list",
            Some(b'{') => "an object",
            Some(b't' | b'f') => "true or false",
            Some(_) => "a number",
        };
        Err(format!("\"{field}\" must be a string, not {kind}"))
    }

    /// Walks an object. `visit` takes each value, whose key is the end of `buffer` from a given place.
    fn members(
        &mut self,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(&mut Self, &mut Vec<u8>, usize) -> Result,
    ) -> Result {
        self.items(b'}', |line| {
            let key = buffer.len();
            line.string(buffer)?;
            line.take(b':', "a colon")?;
            visit(line, buffer, key)
        })
    }

    /// Walks from an opening bracket through the `closing` one.
    fn items(&mut self, closing: u8, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        self.rest = &self.rest[1..];
        if self.peek() != Some(closing) {
            item(self)?;
            while self.peek() != Some(closing) {
                self.take(b',', "a comma or a closing bracket")?;
                item(self)?;
            }
        }
        self.rest = &self.rest[1..];
        Ok(())
    }

    /// Checks a value, and leaves `buffer` as it was.
    fn skip(&mut self, buffer: &mut Vec<u8>, depth: u32) -> Result {
        if depth > MAX_DEPTH {
            return Err(format!("the JSON is nested more than {MAX_DEPTH} deep"));
        }
        let len = buffer.len();
        match self.peek() {
            Some(b'"') => self.string(buffer)?,
            Some(b'[') => self.items(b']', |line| line.skip(buffer, depth + 1))?,
            Some(b'{') => self.members(buffer, |line, buffer, _| line.skip(buffer, depth + 1))?,
            _ => {
                let word = WORDS.iter().find_map(|word| self.rest.strip_prefix(word.as_bytes()));
                let after = word.or_else(|| after_number(self.rest));
                self.rest = after.ok_or_else(|| self.expected("a value"))?;
            }
        }
        buffer.truncate(len);
        Ok(())
    }

    fn string(&mut self, buffer: &mut Vec<u8>) -> Result {
        self.take(b'"', "a string in double quotes")?;
        unescape(&mut self.rest, buffer).map_err(|what| self.expected(what))
    }

    /// The first byte of the next token.
    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\r', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }

    fn take(&mut self, byte: u8, name: &str) -> Result {
        if self.peek() != Some(byte) {
            return Err(self.expected(name));
        }
        self.rest = &self.rest[1..];
        Ok(())
    }

    #[cold]
    fn expected(&self, what: &str) -> String {
        if self.rest.trim_ascii().is_empty() {
            return format!(
                "the line ends early: expected {what}. Each object must be whole on one line"
            );
        }
        let before = &self.whole[..self.whole.len() - self.rest.len()];
        format!("expected {what} at column {}", String::from_utf8_lossy(before).chars().count() + 1)
    }

    /// Says which keys a well-formed line has, in place of `field`.
    #[cold]
    fn missing(mut self, field: &str) -> String {
        let mut keys = Vec::new();
        self.peek();
        let _ = self.members(&mut Vec::new(), |line, buffer, key| {
            if keys.len() < 10 {
                keys.push(format!("\"{:.40}\"", String::from_utf8_lossy(&buffer[key..])));
            }
            line.skip(buffer, 1)
        });
        let others = if keys.is_empty() { "none".into() } else { keys.join(", ") };
        format!("there is no field \"{field}\"; with --field, name one of this line's: {others}")
    }
}

/// What follows the number that `bytes` start with, if they start with one.
fn after_number(bytes: &[u8]) -> Option<&[u8]> {
    fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
        let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then(|| &bytes[digits..])
    }
    let unsigned = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let mut rest = unsigned.strip_prefix(b"0").or_else(|| after_digits(unsigned))?;
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
        rest = after_digits(exponent)?;
    }
    Some(rest)
}
