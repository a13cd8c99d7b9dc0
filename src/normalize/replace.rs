//! Replaces every match of a pattern.

use super::step::Step;
use crate::{
    Result,
    pattern::Matcher,
    spec::Pattern,
    text::rewrite::{Draft, ReplaceChar, Short},
};
use alloc::{boxed::Box, string::String};

pub fn step(pattern: &Pattern, content: &str) -> Result<Box<dyn Step>> {
    if let Pattern::Literal(literal) = pattern
        && let (Ok(old), Some(new)) = (literal.parse(), Short::new(content))
    {
        return Ok(Box::new(ReplaceChar::new(old, new)));
    }
    Ok(Box::new(Replace { matcher: Matcher::new(pattern)?, content: content.into() }))
}

impl Step for ReplaceChar {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        draft.rewrite(&mut |writer| {
            self.within(0..writer.text.len(), writer);
            Ok(())
        })?;
        Ok(())
    }

    fn can_cut(&self, _: char, _: char) -> bool {
        true
    }

    fn spell_with_spaces(&mut self) -> bool {
        self.reverse_if_escaping()
    }
}

struct Replace {
    matcher: Matcher,
    content: String,
}

impl Step for Replace {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        draft.rewrite(&mut |writer| {
            let text = writer.text;
            self.matcher.find_all(text, &mut |found| {
                // As in tokenizers, the new text is said to come from the match's last character.
                let last = writer.char_before(found.end);
                if found != last || text[last.clone()] != self.content {
                    writer.replace(found, &self.content, last);
                }
            })
        })?;
        Ok(())
    }

    fn can_cut(&self, before: char, after: char) -> bool {
        !self.matcher.may_join(before, after)
    }
}
