//! SentencePiece's own normaliser: its character map by longest match, and its way with spaces.
//!
//! In that library a span reaches to where the next one starts, so what is dropped counts as a
//! part of the character before it.

use super::step::Step;
use crate::{
    Result,
    spec::SentencePieceNormalizer,
    table::{
        char_map::{CharMap, LongKeys, ends_blank},
        trie::Trie,
    },
    text::{
        byte_set::ByteSet,
        rewrite::{Draft, ESCAPED_SPACE, Short, Writer},
        utf8::char_len,
    },
};
use alloc::{boxed::Box, string::String};
use once_cell::race::OnceBox;

pub fn step(spec: &SentencePieceNormalizer) -> Result<Box<dyn Step>> {
    let mut step = SentencePiece {
        map: CharMap::new(&spec.charsmap)?,
        protected: Trie::new(spec.protected.iter().map(|piece| (piece.as_bytes(), 0))),
        long_keys: OnceBox::new(),
        protected_text: spec.protected.join("\0"),
        candidates: ByteSet::default(),
        space: if spec.escape_whitespaces { ESCAPED_SPACE } else { ' ' },
        space_is_plain: false,
        unescapes: false,
        squeezes: spec.remove_extra_whitespaces,
        adds_prefix: spec.add_dummy_prefix && !spec.whitespace_as_suffix,
        adds_suffix: spec.add_dummy_prefix && spec.whitespace_as_suffix,
    };
    step.choose_candidates();
    Ok(Box::new(step))
}

struct SentencePiece {
    map: CharMap,
    protected: Trie,
    long_keys: OnceBox<LongKeys>,
    /// The protected pieces with a NUL between each two, to be searched.
    protected_text: String,
    /// The bytes where something may happen. ASCII letters are not among them although they start
    /// keys, such as `e` and an acute: the byte after them is, and we look back from there.
    candidates: ByteSet,
    /// How a space is written.
    space: char,
    /// No rule starts with a space.
    space_is_plain: bool,
    /// `▁` is written as a space too.
    unescapes: bool,
    squeezes: bool,
    adds_prefix: bool,
    adds_suffix: bool,
}

impl Step for SentencePiece {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        let mut is_blank = false;
        draft.rewrite(&mut |writer| {
            let start = self.leading_spaces(writer.text);
            is_blank = start == writer.text.len();
            writer.delete(0..start);
            if !is_blank {
                self.rewrite_from(start, writer);
            }
            Ok(())
        })?;
        if !is_blank && (self.squeezes || self.adds_suffix) {
            draft.rewrite(&mut |writer| {
                self.rewrite_end(writer);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn can_cut(&self, before: char, after: char) -> bool {
        if self.adds_suffix {
            return false;
        }
        let long_keys = self.long_keys.get_or_init(|| self.map.long_keys());
        let pair = String::from_iter([before, after]);
        let (before_text, after_text) = pair.split_at(before.len_utf8());
        let mapped = |text| self.map.longest(str::as_bytes(text)).map_or(text, |(_, new)| new);
        // Spaces at the end of a text are dropped, and so are those after another space.
        let may_end_blank = ends_blank(before_text)
            || ends_blank(mapped(before_text))
            || long_keys.may_end_blank && long_keys.may_go_on_with(before);
        let minds_protected = self.squeezes || !self.map.is_empty();
        !(self.squeezes && may_end_blank
            || long_keys.may_go_on_with(after)
            // What is dropped would be a part of the span before it.
            || mapped(after_text).is_empty()
            || minds_protected && self.protected_text.contains(&pair))
    }

    fn spell_with_spaces(&mut self) -> bool {
        if self.space == ESCAPED_SPACE {
            (self.space, self.unescapes) = (' ', true);
            self.choose_candidates();
        }
        self.unescapes
    }
}

impl SentencePiece {
    fn choose_candidates(&mut self) {
        let in_map = |byte| self.map.child(self.map.root(), byte);
        let is_protected = |byte| self.protected.child(self.protected.root(), byte).is_some();
        let goes_on_in_ascii = |node| (1..0x80).any(|next| self.map.child(node, next).is_some());
        let has_rules = (1..=u8::MAX).any(|byte| in_map(byte).is_some());
        self.space_is_plain = !is_protected(b' ') && in_map(b' ').is_none();
        self.candidates = ByteSet::of_first_bytes(&|byte| match byte {
            _ if is_protected(byte) && (has_rules || self.squeezes) => true,
            b' ' if self.squeezes || self.space != ' ' => true,
            ..0x80 => in_map(byte).is_some_and(|node| node.is_key || goes_on_in_ascii(node)),
            _ => has_rules || self.unescapes && byte == "▁".as_bytes()[0],
        });
    }

    /// The length of what is normalised in one go at `at`, and what it becomes if there is a rule.
    #[inline]
    fn unit_at<'a>(&'a self, text: &'a str, at: usize) -> (usize, Option<&'a str>) {
        let rest = &text.as_bytes()[at..];
        if let Some((len, _)) = self.protected.longest(rest) {
            return (len, text.get(at..at + len));
        }
        match self.map.longest(rest) {
            Some((len, new)) if text.is_char_boundary(at + len) => (len, Some(new)),
            _ => (char_len(rest[0]), None),
        }
    }

    fn leading_spaces(&self, text: &str) -> usize {
        let mut at = 0;
        while self.squeezes && at < text.len() {
            let (len, new) = self.unit_at(text, at);
            if new.unwrap_or(&text[at..at + len]) != " " {
                break;
            }
            at += len;
        }
        at
    }

    fn rewrite_from(&self, start: usize, writer: &mut Writer) {
        let (text, space) = (writer.text, Short::from(self.space));
        if self.adds_prefix {
            writer.replace(start..start, self.space.encode_utf8(&mut [0; 4]), start..start);
        }
        let (mut done, mut after_space, mut spelled) = (start, start, String::new());
        for mut at in self.candidates.positions(text.as_bytes(), start) {
            if at < done {
                continue;
            }
            let first = text.as_bytes()[at];
            if first == b' ' && self.space_is_plain {
                if self.squeezes && at == after_space {
                    writer.absorb(at..at + 1);
                } else if self.space != ' ' {
                    writer.replace_char(at..at + 1, space);
                }
                (done, after_space) = (at + 1, at + 1);
                continue;
            }
            if at > done && !first.is_ascii() && self.unit_at(text, at - 1).0 > 1 {
                at -= 1;
            }
            let (len, new) = self.unit_at(text, at);
            done = at + len;
            let old = &text[at..done];
            if new.is_none() && first != b' ' && !(self.unescapes && old == "▁") {
                continue;
            }
            let mut new = new.unwrap_or(old);
            let follows_space = self.squeezes && at == after_space;
            if follows_space {
                new = new.trim_start_matches(' ');
            }
            if new.ends_with(' ') || new.is_empty() && follows_space {
                after_space = done;
            }
            spelled.clear();
            new.chars().for_each(|c| spelled.push(self.spell(c)));
            if spelled.is_empty() {
                writer.absorb(at..done);
            } else if spelled != old {
                writer.replace(at..done, &spelled, at..done);
            }
        }
    }

    fn spell(&self, c: char) -> char {
        if c == ' ' || self.unescapes && c == ESCAPED_SPACE { self.space } else { c }
    }

    fn rewrite_end(&self, writer: &mut Writer) {
        let text = writer.text;
        let end = if self.squeezes { text.trim_end_matches(self.space).len() } else { text.len() };
        if self.adds_suffix {
            writer.replace(end..text.len(), self.space.encode_utf8(&mut [0; 4]), end..end);
        } else {
            writer.delete(end..text.len());
        }
    }
}
