//! A budget, and the counting of texts against it.

use crate::inputs::{Detail, EarlyStop, EncodeOptions, Frame, count_up_to, first_step};
use crate::setters::setters;
use crate::{AllowedSpecial, Result, TextOptions, Tokenizer, Tokens};
use crate::{spec::Side, tokenizer::Cuts};

/// A number of tokens, and how they are counted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Budget<'a> {
    /// The most tokens that a text may encode to.
    pub max_tokens: usize,
    /// The template's tokens count too.
    pub add_special_tokens: bool,
    /// Which special tokens are recognised when the text spells them.
    pub allowed_special: AllowedSpecial<'a>,
}

impl<'a> Budget<'a> {
    setters! {
        add_special_tokens: bool,
        allowed_special: AllowedSpecial<'a>,
    }

    /// So many tokens, as [`Tokenizer::count`] counts them.
    pub fn new(max_tokens: usize) -> Self {
        Self { max_tokens, add_special_tokens: true, allowed_special: AllowedSpecial::ByFormat }
    }

    /// How much of one `end` of a text [`Tokenizer::fits`] and [`Tokenizer::truncate`] need.
    #[doc(hidden)]
    pub fn early_stop(&self, end: Side) -> EarlyStop<'a> {
        // What is kept of a text's end is encoded anew, so no tie there has to go as in the whole.
        let (options, cuts) = (self.options().for_text(0, 0), Cuts::InOrder);
        EarlyStop { end, count: self.max_tokens, options, cuts }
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
        let room =
            Frame::new(tokenizer.spec(), &options, false).room(budget.max_tokens, "max_tokens")?;
        Ok(Self { tokenizer, options: options.for_text(0, 0), room, scratch: Tokens::default() })
    }

    /// The number of tokens in `text`, or if they are too many, some number above the room.
    pub fn count(&mut self, text: &str) -> Result<usize> {
        if text.len() > first_step(self.room) {
            let allowed_special = self.options.allowed_special;
            let bare =
                EncodeOptions { add_special_tokens: false, allowed_special, ..Default::default() };
            return count_up_to(self.tokenizer, text, self.room, &bare);
        }
        self.scratch.clear();
        self.tokenizer.tokenize_into(text, &self.options, &mut self.scratch)?;
        Ok(self.scratch.ids.len())
    }
}
