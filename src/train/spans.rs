//! SentencePiece encodes whole sentences, but limits what one piece may span. Cutting a sentence
//! at those limits gives it words to count, in any language: `▁Hello` `,` `▁世界` `2`.

use super::spelling::CharArray;
use crate::text::unicode::{Script, script};

/// How SentencePiece spells a space.
pub(super) const SPACE: char = '▁';

/// What a character allows of its neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Bond {
    /// It starts a span, which any script may continue.
    Starts,
    /// It goes with anything.
    Free,
    /// It goes with its own script. Kana count as Han, since Japanese mixes them within a word.
    Script(Script),
    /// It is a span by itself.
    Alone,
}

/// What a piece may not span, besides the start of a word.
#[derive(Clone, Copy)]
pub(super) struct SpanRules {
    pub by_script: bool,
    pub digits_alone: bool,
    /// In a run of spaces, all but the last are one span, so that indentation gets tokens.
    pub space_runs: bool,
}

pub(super) struct Spans {
    rules: SpanRules,
    /// Those worked out so far.
    bonds: CharArray<Option<Bond>>,
}

impl Spans {
    pub fn new(rules: SpanRules) -> Self {
        Self { rules, bonds: CharArray::new(None) }
    }

    /// Calls `each` with the spans of `text`, some of which may be empty.
    #[inline]
    pub fn split(&mut self, text: &str, mut each: impl FnMut(&str)) {
        let (mut start, mut span) = (0, Bond::Starts);
        for (at, c) in text.char_indices() {
            let bond = self.bonds.get(c).unwrap_or_else(|| self.work_out(c));
            let cuts = match (span, bond) {
                (Bond::Script(one), Bond::Script(other)) => one != other,
                (Bond::Starts, Bond::Starts) if self.rules.space_runs => {
                    !text[at + SPACE.len_utf8()..].starts_with(SPACE)
                }
                (Bond::Alone, _) | (_, Bond::Alone | Bond::Starts) => true,
                (_, Bond::Free) => continue,
                _ => false,
            };
            if cuts {
                each(&text[start..at]);
                start = at;
            }
            span = bond;
        }
        each(&text[start..]);
    }

    #[cold]
    fn work_out(&mut self, c: char) -> Bond {
        let bond = match (c, script(c)) {
            (SPACE, _) => Bond::Starts,
            ('0'..='9' | '０'..='９', _) if self.rules.digits_alone => Bond::Alone,
            (_, own) if own == Script::INHERITED || !self.rules.by_script => Bond::Free,
            // A character that is newer than the tables is most likely a symbol.
            (_, Script::ANY) => Bond::Script(Script::COMMON),
            (_, own) => Bond::Script(own),
        };
        *self.bonds.entry(c) = Some(bond);
        bond
    }
}
