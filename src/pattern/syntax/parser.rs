//! Parses a pattern by recursive descent: alternatives, sequences, repeats and groups.

use super::{
    names::{self, look_up},
    node::{Node, UNBOUNDED},
    reader::{Dialect, Reader},
};
use crate::{Result, text::unicode::CharSet};
use alloc::vec::Vec;

/// Groups, brackets and repeats inside one another. Everything that walks a [`Node`] recurses.
const MAX_DEPTH: u32 = 100;
/// The sizes of all the sets that are built. One `\p{L}` has some 1,400.
const MAX_WORK: usize = 1 << 26;
/// Oniguruma's limit for `{n}`.
const MAX_COUNT: u32 = 100_000;

/// What `(?imx)` sets, until its group ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub any_case: bool,
    dot_takes_newline: bool,
    pub free_spacing: bool,
    pub depth: u32,
}

pub struct Parser<'a> {
    pub reader: Reader<'a>,
    pub(super) flags: Flags,
    /// The name of each group so far, or nothing.
    groups: Vec<&'a str>,
    /// Without backreferences, a group need not remember what it matched.
    captures: bool,
    work: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, dialect: Dialect) -> Self {
        let captures =
            source.as_bytes().windows(2).any(|two| matches!(two, [b'\\', b'1'..=b'9' | b'k']));
        let reader = Reader::new(source, dialect);
        Self { reader, flags: Flags::default(), groups: Vec::new(), captures, work: 0 }
    }

    /// The whole pattern.
    pub fn pattern(&mut self) -> Result<Node> {
        let node = self.choice()?;
        self.require(self.reader.rest.is_empty(), "a `)` closes nothing")?;
        Ok(node)
    }

    fn choice(&mut self) -> Result<Node> {
        let (mut alternatives, mut sequence) = (Vec::new(), Vec::new());
        loop {
            self.skip_comments()?;
            let is_bar = self.reader.eat("|");
            if is_bar || matches!(self.reader.rest.as_bytes(), [] | [b')', ..]) {
                alternatives.push(Node::sequence(core::mem::take(&mut sequence)));
                if !is_bar {
                    return Ok(Node::choice(alternatives));
                }
            } else {
                let (outer, mark) = (self.flags, self.reader.mark());
                let atom = self.atom(sequence.is_empty())?;
                sequence.push(self.repeats(atom, mark)?);
                self.flags = outer;
            }
        }
    }

    fn skip_comments(&mut self) -> Result<()> {
        let reader = &mut self.reader;
        loop {
            if self.flags.free_spacing {
                reader.rest = reader.rest.trim_ascii_start();
            }
            if reader.eat("(?#") {
                reader.through(')')?;
            } else if self.flags.free_spacing && reader.eat("#") {
                // The last line needs no line break.
                _ = reader.through('\n');
            } else {
                return Ok(());
            }
        }
    }

    /// Applies the quantifiers that follow `node`, whose respelling starts at `mark`.
    fn repeats(&mut self, mut node: Node, mark: usize) -> Result<Node> {
        loop {
            self.skip_comments()?;
            let before = self.reader.rest;
            let Some([least, most]) = self.bounds()? else { return Ok(node) };
            let quantifier = &before[..before.len() - self.reader.rest.len()];
            let is_counted = quantifier.len() > 1;
            self.descend()?;
            let (end, is_tiktoken) = (self.reader.position(), self.reader.is_tiktoken());
            // To Oniguruma, the `?` of `{2}?` and the `+` of `{1,3}+` are further quantifiers.
            let is_exact = is_counted && !quantifier.contains(',');
            let lazy = (is_tiktoken || !is_exact) && self.reader.eat("?");
            if lazy && is_exact {
                self.reader.respell(end, &[]);
            }
            node = node.repeat(least, most, lazy);
            if !lazy && (is_tiktoken || !is_counted) && self.reader.eat("+") {
                node = node.atomic();
                if is_counted {
                    self.reader.respell(end, &[")"]);
                    self.reader.insert(mark, "(?>");
                }
            }
        }
    }

    /// Reads a quantifier, if one comes next. Any other `{` is a character.
    fn bounds(&mut self) -> Result<Option<[u32; 2]>> {
        let (before, reader) = (self.reader.rest, &mut self.reader);
        for (sign, bounds) in [("?", [0, 1]), ("*", [0, UNBOUNDED]), ("+", [1, UNBOUNDED])] {
            if reader.eat(sign) {
                return Ok(Some(bounds));
            }
        }
        if reader.eat("{") {
            let least = reader.number(10, 8);
            let most = if reader.eat(",") { reader.number(10, 8) } else { least };
            if least.or(most).is_some() && reader.eat("}") {
                let (least, highest) = (least.unwrap_or(0), most.or(least).unwrap_or(0));
                self.require(least <= highest && highest <= MAX_COUNT, "a count is out of range")?;
                return Ok(Some([least, most.unwrap_or(UNBOUNDED)]));
            }
        }
        reader.rest = before;
        Ok(None)
    }

    fn atom(&mut self, starts_alternative: bool) -> Result<Node> {
        let is_quantifier = self.bounds()?.is_some();
        self.require(!is_quantifier, "a quantifier has nothing to repeat")?;
        let start = self.reader.position();
        let set = match self.reader.next_char()? {
            '(' => return self.group(starts_alternative),
            '[' => self.brackets(self.flags.any_case)?,
            '.' if self.flags.dot_takes_newline => CharSet::default().complement(),
            '.' => CharSet::only('\n').complement(),
            c @ ('^' | '$') => {
                let mut name = [0];
                let name = c.encode_utf8(&mut name);
                if let Some(node) = self.respelled(names::TIKTOKEN_ANCHORS, name, start)? {
                    return Ok(node);
                }
                return self.expand(look_up(names::ANCHORS, name).unwrap_or_default());
            }
            '\\' => return self.bare_escape(start),
            c => self.folded(CharSet::only(c), self.flags.any_case)?,
        };
        Ok(Node::one_of(set))
    }

    /// What follows a `(`.
    fn group(&mut self, starts_alternative: bool) -> Result<Node> {
        self.descend()?;
        let kinds = ["?=", "?!", "?<=", "?<!", "?>"];
        let kind = kinds.iter().position(|kind| self.reader.eat(kind));
        let (start, mut number) = (self.reader.position(), None);
        if self.reader.is_tiktoken() && self.reader.eat("?P<") {
            self.reader.respell(start, &["?<"]);
        }
        if kind.is_none() {
            let mut name = "";
            if self.reader.position() > start || self.reader.eat("?<") {
                name = self.reader.through('>')?;
            } else if self.reader.eat("?") {
                if self.set_flags()? == ':' {
                    return self.group_body();
                }
                // To Oniguruma `a(?i)b|c` is `a(?i:b|c)`, and to tiktoken `a(?i:b)|(?i:c)`.
                let is_alike = starts_alternative || !self.reader.is_tiktoken();
                self.require(is_alike, "flags must come first, or be spelled `(?i:…)`")?;
                return self.choice();
            }
            number = self.captures.then_some(self.groups.len() as u32);
            self.groups.push(name);
        }
        let node = self.group_body()?;
        Ok(match (kind, number) {
            (Some(4), _) => node.atomic(),
            (Some(kind), _) => {
                Node::Look { node: node.into(), behind: kind >= 2, negated: kind % 2 == 1 }
            }
            (_, Some(number)) => Node::Capture(number, node.into()),
            _ => node,
        })
    }

    fn group_body(&mut self) -> Result<Node> {
        let node = self.choice()?;
        let is_closed = self.reader.eat(")");
        self.require(is_closed, "a `(` is not closed")?;
        Ok(node)
    }

    /// Reads the `im-x` of `(?im-x:` or `(?im-x)`, and gives the character that ends it.
    fn set_flags(&mut self) -> Result<char> {
        let mut on = true;
        loop {
            match self.reader.next_char()? {
                end @ (':' | ')') => return Ok(end),
                '-' => on = false,
                'i' => self.flags.any_case = on,
                'x' => self.flags.free_spacing = on,
                'm' if !self.reader.is_tiktoken() => self.flags.dot_takes_newline = on,
                _ => return Err(self.reader.refuse("this flag or group is not supported")),
            }
        }
    }

    /// What follows a `\` outside brackets.
    fn bare_escape(&mut self, start: usize) -> Result<Node> {
        let (before, name) = (self.reader.rest, self.reader.rest.get(..1).unwrap_or_default());
        let is_odd = matches!(before.as_bytes(), [b'<' | b'>' | b'Z', ..] | [b'b', b'{', ..]);
        self.require(!is_odd || !self.reader.is_tiktoken(), "this anchor is not supported")?;
        if let Some(meaning) = look_up(names::BARE_ESCAPES, name) {
            self.reader.eat(name);
            let respelled = self.respelled(names::TIKTOKEN_ESCAPES, name, start)?;
            return respelled.map_or_else(|| self.expand(meaning), Ok);
        }
        let group = if self.reader.eat("k<") {
            let name = self.reader.through('>')?;
            self.groups.iter().rposition(|group| *group == name)
        } else if name != "0"
            && let Some(number) = self.reader.number(10, 8)
        {
            Some(number as usize - 1)
        } else {
            return self.escaped_set(start).map(Node::one_of);
        };
        let group = group.filter(|&group| group < self.groups.len() && !self.flags.any_case);
        let group =
            group.ok_or_else(|| self.reader.refuse("this backreference is not supported"))?;
        Ok(Node::Backreference(group as u32))
    }

    /// In tiktoken's dialect, respells what was read from `start` if `table` has its name.
    pub(super) fn respelled(
        &mut self,
        table: &'static str,
        name: &str,
        start: usize,
    ) -> Result<Option<Node>> {
        let Some(meaning) = look_up(table, name).filter(|_| self.reader.is_tiktoken()) else {
            return Ok(None);
        };
        self.reader.respell(start, &[meaning]);
        self.expand(meaning).map(Some)
    }

    /// Parses the meaning of a name.
    pub(super) fn expand(&mut self, meaning: &str) -> Result<Node> {
        let mut parser = Parser::new(meaning, Dialect::Oniguruma);
        let node = parser.pattern()?;
        self.spend(parser.work)?;
        Ok(node)
    }

    pub(super) fn descend(&mut self) -> Result<()> {
        self.flags.depth += 1;
        self.require(self.flags.depth <= MAX_DEPTH, "it is nested too deeply")
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        self.require(self.work <= MAX_WORK, "it is too large")
    }

    #[inline(never)]
    pub(super) fn require(&self, holds: bool, otherwise: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.reader.refuse(otherwise)) }
    }
}
