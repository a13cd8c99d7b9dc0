//! Parses what stands for one character: brackets, escapes and properties.

use super::{
    names::{self, look_up},
    parser::Parser,
};
use crate::{
    Result,
    text::{
        unicode::{CharSet, named},
        utf8::char_len,
    },
};
use alloc::string::String;

/// Inside brackets, only a lone character can be an end of a range.
enum Item {
    Char(char),
    Set(CharSet),
}

impl Parser<'_> {
    /// What follows a `\` outside brackets and stands for one character.
    pub(super) fn escaped_set(&mut self, start: usize) -> Result<CharSet> {
        match self.escape(start, false)? {
            Item::Char(c) => self.folded(CharSet::only(c), self.flags.any_case),
            Item::Set(set) => Ok(set),
        }
    }

    /// What follows a `[`. Only the outermost brackets fold case, before they are negated.
    pub(super) fn brackets(&mut self, any_case: bool) -> Result<CharSet> {
        self.descend()?;
        let negated = self.reader.eat("^");
        let start = self.reader.position();
        // What stands before the latest `&&`, and what stands after it.
        let (mut before, mut members) = (CharSet::default().complement(), CharSet::default());
        while self.reader.position() == start || !self.reader.eat("]") {
            self.refuse_tiktoken_extras()?;
            if self.reader.eat("&&") {
                before = before.intersection(&core::mem::take(&mut members));
            } else {
                members = members.union(&self.range()?);
            }
            self.spend(before.size() + members.size())?;
        }
        self.flags.depth -= 1;
        let set = self.folded(before.intersection(&members), any_case)?;
        Ok(if negated { set.complement() } else { set })
    }

    /// Refuses what tiktoken reads inside brackets in a way that Oniguruma has no spelling for.
    fn refuse_tiktoken_extras(&self) -> Result<()> {
        let differs = match self.reader.rest.as_bytes() {
            [b'-', b'-', ..] | [b'~', b'~', ..] | [b'[', b':', ..] | [b'\\', b'b' | b'B', ..] => {
                true
            }
            [b'[', b'^', ..] | [b'&', b'&', ..] | [b'\\', b'P', ..] => self.flags.any_case,
            [b' ' | b'#' | b'\t'..=b'\r', ..] => self.flags.free_spacing,
            _ => false,
        };
        let is_alike = !differs || !self.reader.is_tiktoken();
        self.require(is_alike, "this is not supported inside brackets; list the characters")
    }

    /// One item inside brackets, or two with a `-` between them.
    fn range(&mut self) -> Result<CharSet> {
        let first = self.item()?;
        self.refuse_tiktoken_extras()?;
        let is_range = !self.reader.rest.starts_with("-]") && self.reader.eat("-");
        match (first, is_range.then(|| self.item()).transpose()?) {
            (Item::Set(set), None) => Ok(set),
            (Item::Char(c), None) => Ok(CharSet::only(c)),
            (Item::Char(first), Some(Item::Char(last))) if first <= last => {
                Ok(CharSet::between(first, last))
            }
            _ => Err(self.reader.refuse("a range must go from a character up to another")),
        }
    }

    fn item(&mut self) -> Result<Item> {
        let (start, before) = (self.reader.position(), self.reader.rest);
        if self.reader.eat("[:") {
            if let Some(name) = self.reader.through(':').ok().filter(|_| self.reader.eat("]")) {
                // Unlike `\p{Punct}`, POSIX's has the symbols too.
                let (sign, name) = name.split_at(usize::from(name.starts_with('^')));
                let name = if name == "punct" { "xposixpunct" } else { name };
                return self.property(name, sign == "^").map(Item::Set);
            }
            self.reader.rest = before;
        }
        match self.reader.next_char()? {
            '[' => self.brackets(false).map(Item::Set),
            '\\' => self.escape(start, true),
            c => Ok(Item::Char(c)),
        }
    }

    /// What follows a `\` and stands for one character.
    fn escape(&mut self, start: usize, in_brackets: bool) -> Result<Item> {
        let c = self.reader.next_char()?;
        let (mut name, mut small) = ([0; 4], [0; 4]);
        let (name, small) =
            (c.encode_utf8(&mut name), c.to_ascii_lowercase().encode_utf8(&mut small));
        if let Some(node) = self.respelled(names::TIKTOKEN_ESCAPES, name, start)? {
            return Ok(Item::Set(node.first().0));
        }
        if let Some(meaning) = look_up(names::CLASS_ESCAPES, small) {
            let set = self.expand(meaning)?.first().0;
            return Ok(Item::Set(if c.is_ascii_uppercase() { set.complement() } else { set }));
        }
        let code = match c {
            'p' | 'P' => return self.property_escape(start, c == 'P', in_brackets).map(Item::Set),
            'x' | 'u' | 'U' => self.hexadecimal(start, c),
            '0' => Some(self.reader.number(8, 2).unwrap_or(0)),
            'o' if self.reader.eat("{") => {
                self.reader.number(8, 8).filter(|_| self.reader.eat("}"))
            }
            'c' => Some(self.reader.next_char()?)
                .filter(char::is_ascii_alphabetic)
                .map(|c| c as u32 % 32),
            // The controls from 7 to 13.
            _ if let Some(place) = "abtnvfr".find(c) => Some(7 + place as u32),
            'e' => Some(0x1B),
            _ => (!c.is_ascii_alphanumeric()).then_some(c as u32),
        };
        let c = code.and_then(char::from_u32);
        c.map(Item::Char).ok_or_else(|| self.reader.refuse("this escape is not supported"))
    }

    /// What follows `\x`, `\u` or `\U`.
    fn hexadecimal(&mut self, start: usize, letter: char) -> Option<u32> {
        let reader = &mut self.reader;
        let braced = reader.eat("{");
        let most = if braced || letter == 'U' { 8 } else { 2 << usize::from(letter == 'u') };
        let before = reader.rest;
        let code = reader.number(16, most)?;
        let digits = &before[..before.len() - reader.rest.len()];
        let is_whole = if braced { reader.eat("}") } else { letter == 'x' || digits.len() == most };
        let is_byte = letter == 'x' && !braced && code >= 0x80;
        if is_byte && !reader.is_tiktoken() {
            // To Oniguruma these are bytes: `é` is `\xC3\xA9`.
            let mut bytes = [code as u8, 0, 0, 0];
            for byte in &mut bytes[1..char_len(code as u8)] {
                *byte = reader.eat(r"\x").then(|| reader.number(16, 2))?? as u8;
            }
            return str::from_utf8(&bytes).ok()?.chars().next().map(u32::from);
        }
        let is_tiktokens = is_byte || letter == 'U' || letter == 'u' && braced;
        if is_tiktokens {
            reader.respell(start, &[r"\x{", digits, "}"]);
        }
        (is_whole && (!is_tiktokens || reader.is_tiktoken())).then_some(code)
    }

    /// What follows `\p` or `\P`.
    fn property_escape(
        &mut self,
        start: usize,
        negated: bool,
        in_brackets: bool,
    ) -> Result<CharSet> {
        let is_tiktoken = self.reader.is_tiktoken();
        let mut name = self.reader.rest.get(..1).unwrap_or_default();
        if self.reader.eat("{") {
            name = self.reader.through('}')?;
        } else {
            self.require(is_tiktoken, "a property's name must be in braces")?;
            self.reader.eat(name);
        }
        if is_tiktoken {
            let prefixes = ["Script=", "script=", "sc=", "General_Category=", "gc="];
            name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
            // Oniguruma folds the case of a property only inside brackets.
            if self.flags.any_case && !in_brackets {
                self.reader.respell(start, &[if negated { "[^" } else { "[" }, r"\p{", name, "}]"]);
                let set = named::in_any_case(self.property(name, false)?);
                return Ok(if negated { set.complement() } else { set });
            }
            self.reader.respell(start, &[if negated { r"\P{" } else { r"\p{" }, name, "}"]);
        }
        let (sign, name) = name.split_at(usize::from(name.starts_with('^')));
        if name.eq_ignore_ascii_case("word") && !in_brackets {
            let escape = if negated == (sign == "^") { r"\w" } else { r"\W" };
            return Ok(self.expand(escape)?.first().0);
        }
        self.property(name, negated != (sign == "^"))
    }

    /// Case, spaces, hyphens and underscores in the name make no difference.
    fn property(&mut self, name: &str, negated: bool) -> Result<CharSet> {
        let mut plain = String::new();
        for c in name.chars().filter(|c| !matches!(c, ' ' | '-' | '_')) {
            plain.push(c.to_ascii_lowercase());
        }
        let name = look_up(names::CATEGORIES, &plain).unwrap_or(&plain);
        let set = match look_up(names::DERIVED_PROPERTIES, name) {
            Some(meaning) => self.expand(meaning)?.first().0,
            None => named::property(name)
                .ok_or_else(|| self.reader.refuse("this property is not supported"))?,
        };
        self.spend(4000)?;
        Ok(if negated { set.complement() } else { set })
    }

    pub(super) fn folded(&mut self, set: CharSet, any_case: bool) -> Result<CharSet> {
        self.spend(if any_case { 1000 + 100 * set.size() } else { 16 })?;
        Ok(if any_case { named::in_any_case(set) } else { set })
    }
}
