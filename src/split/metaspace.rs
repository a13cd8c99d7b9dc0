//! SentencePiece's way with spaces, as tokenizer.json has it.

use super::{delimiter::Delimiter, meeting::Meeting, respell};
use crate::{
    Result, Words,
    pattern::{CharClass, Matcher},
    spec::{self, Prepend, SplitBehavior},
    text::{
        rewrite::{Draft, ESCAPED_SPACE, ReplaceChar, Short},
        unicode::{CharSet, Class},
        utf8::char_at,
    },
};

pub struct Metaspace {
    options: spec::Metaspace,
    /// What the words will have for a space or a replacement character.
    written: char,
    /// Makes them one character, unless they are.
    replace: Option<ReplaceChar>,
    split: Delimiter,
    /// A space, and whatever else WhitespaceSplit or this step would treat like one.
    space: CharClass,
    other_spaces: CharClass,
}

impl Metaspace {
    pub fn new(options: spec::Metaspace) -> Self {
        let written = options.replacement;
        Self {
            options,
            written,
            replace: (written != ' ').then(|| ReplaceChar::new(' ', written.into())),
            split: cut_before(written),
            space: CharClass::only(' '),
            other_spaces: CharClass::new(Class::Whitespace.bit(), CharSet::only(ESCAPED_SPACE)),
        }
    }

    /// If this writes `▁`, makes it write a space instead.
    pub fn spell_with_spaces(&mut self) -> bool {
        let respelled = self.replace.as_mut().is_some_and(ReplaceChar::reverse_if_escaping);
        if respelled {
            (self.written, self.split) = (' ', cut_before(' '));
        }
        respelled
    }

    pub fn apply(&self, draft: &mut Draft, words: &mut Words) -> Result<()> {
        let prepend_before = match self.options.prepend {
            Prepend::Always => usize::MAX,
            Prepend::First => draft.head(),
            Prepend::Never => 0,
        };
        let prefix = Short::from(self.written);
        respell::each_word(draft, words, &|word, writer| {
            let (first, _) = char_at(writer.text.as_bytes(), word.start);
            if word.start < prepend_before && first != ' ' && first != self.options.replacement {
                writer.prefix(word.start, prefix);
            }
            if let Some(replace) = &self.replace {
                replace.within(word, writer);
            }
        })?;
        if self.options.split { self.split.cut(draft.text(), words) } else { Ok(()) }
    }

    pub fn meeting(&self, pair: [char; 2]) -> Meeting {
        let is_space = |c| c == ' ' || c == self.options.replacement;
        let pair = pair.map(|c| if is_space(c) { self.written } else { c });
        Meeting::new(self.options.split && pair[1] == self.written, pair)
    }

    /// Does WhitespaceSplit and this step at once, or else nothing.
    ///
    /// The two drop the space before each word and then put one back. If the text has only plain
    /// spaces, each word can simply keep its own.
    pub fn try_with_whitespace_split(&self, draft: &mut Draft, words: &mut Words) -> Result<bool> {
        let text = draft.text();
        let mut blocks = self.space.blocks(text, 0).zip(self.other_spaces.blocks(text, 0));
        if self.written != ' '
            || self.options.prepend != Prepend::Always
            || text.is_empty()
            || !blocks.all(|(plain, any)| plain.starts == any.starts)
        {
            return Ok(false);
        }
        drop(blocks);
        let wants_offsets = draft.wants_offsets();
        draft.rewrite(&mut |writer| {
            if !writer.text.starts_with(' ') {
                writer.prefix(0, ' '.into());
            }
            if wants_offsets {
                // Each space stands for the prefix of the next word, which is part of that word.
                let text = writer.text;
                for block in self.space.blocks(text, 0) {
                    let mut spaces = block.starts;
                    while spaces != 0 {
                        let at = block.at + spaces.trailing_zeros() as usize;
                        spaces &= spaces - 1;
                        if text.as_bytes().get(at + 1).is_some_and(|&next| next != b' ') {
                            writer.give_to_next(at, ' '.into());
                        }
                    }
                }
            }
            Ok(())
        })?;
        let text = draft.text();
        words.reset(text.len());
        for block in self.space.blocks(text, 0) {
            let next_is_space = text.as_bytes().get(block.at + 64) == Some(&b' ');
            let before_space = block.starts >> 1 | u64::from(next_is_space) << 63;
            words.cut_each(block.at, block.starts);
            words.drop_each(block.at, block.starts & before_space);
        }
        if text.ends_with(' ') {
            words.drop(text.len() - 1..text.len());
        }
        Ok(true)
    }
}

#[inline(never)]
fn cut_before(c: char) -> Delimiter {
    Delimiter::new(Matcher::each(CharClass::only(c)), SplitBehavior::MergedWithNext, false)
}
