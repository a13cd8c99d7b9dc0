//! A budget, and the counting of texts against it.

use crate::inputs::{Detail, EncodeOptions};
use crate::{AllowedSpecial, Result, TextOptions, Tokenizer, Tokens};

/// A number of tokens, and how they are counted.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    /// The most tokens that a text may encode to.
    pub max_tokens: usize,
    /// The template's tokens count too.
    pub add_special_tokens: bool,
    /// Which special tokens are recognised when the text spells them.
    pub allowed_special: AllowedSpecial<'a>,
}

impl<'a> Budget<'a> {
    /// So many tokens, as [`Tokenizer::count`] counts them.
    pub fn new(max_tokens: usize) -> Self {
        Self { max_tokens, add_special_tokens: true, allowed_special: AllowedSpecial::ByFormat }
    }

    pub(super) fn options(&self) -> EncodeOptions<'a> {
        EncodeOptions {
            add_special_tokens: self.add_special_tokens,
            allowed_special: self.allowed_special,
            detail: Detail::Ids,
            ..EncodeOptions::default()
        }
    }
}

/// Measures texts against what the template leaves of a budget.
pub(super) struct Meter<'a> {
    pub tokenizer: &'a Tokenizer,
    pub options: TextOptions<'a>,
    pub room: usize,
    scratch: Tokens,
}

impl<'a> Meter<'a> {
    pub fn new(tokenizer: &'a Tokenizer, budget: &Budget<'a>) -> Result<Self> {
        let options = budget.options();
        let room = tokenizer.room(budget.max_tokens, "maxTokens", &options, false)?;
        Ok(Self { tokenizer, options: options.for_text(0, 0), room, scratch: Tokens::default() })
    }

    /// The number of tokens in `text`, or if they are too many, some number above the room.
    pub fn count(&mut self, text: &str) -> Result<usize> {
        self.tokenizer.tokenize_head(text, self.room, &self.options, &mut self.scratch)?;
        Ok(self.scratch.ids.len())
    }
}
