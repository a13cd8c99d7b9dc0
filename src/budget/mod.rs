//! Text within a number of tokens.
//!
//! A slice of a text does not always encode to a slice of the text's tokens, since words at the
//! cut are spelled anew. So tokens only suggest where to cut, and each slice is then encoded again.
//!
//! ```
//! use subword::budget::{Budget, Keep};
//! use subword::{Tokenizer, format};
//!
//! let vocab = b"[UNK]\n[CLS]\n[SEP]\ngo\non\n.\n";
//! let bert = Tokenizer::new(format::read(vocab, &Default::default())?)?;
//! let (text, budget) = ("Go on. Go on on.", Budget::new(6));
//! assert!(!bert.fits(text, &budget)?);
//! assert_eq!(bert.truncate(text, &budget, Keep::Start)?.text(), "Go on. Go");
//! assert_eq!(&text[bert.chunk(text, &budget, 0)?[1].range.clone()], "Go on on.");
//! # Ok::<(), subword::Error>(())
//! ```

mod boundary;
mod chunk;
mod survey;
mod truncate;

use crate::inputs::{Detail, EncodeOptions};
use crate::{AllowedSpecial, Result, TextOptions, Tokenizer, Tokens};

pub use chunk::Chunk;
pub use truncate::{Keep, Kept};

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

    fn options(&self) -> EncodeOptions<'a> {
        EncodeOptions {
            add_special_tokens: self.add_special_tokens,
            allowed_special: self.allowed_special,
            detail: Detail::Ids,
            ..EncodeOptions::default()
        }
    }
}

impl Tokenizer {
    /// Whether `text` is within `budget`. It stops at the limit, however long the text is.
    pub fn fits(&self, text: &str, budget: &Budget) -> Result<bool> {
        if self.template_len(&budget.options(), false) > budget.max_tokens {
            return Ok(false);
        }
        let mut meter = Meter::new(self, budget)?;
        Ok(meter.count(text)? <= meter.room)
    }
}

/// Measures texts against what the template leaves of a budget.
struct Meter<'a> {
    tokenizer: &'a Tokenizer,
    options: TextOptions<'a>,
    room: usize,
    scratch: Tokens,
}

impl<'a> Meter<'a> {
    fn new(tokenizer: &'a Tokenizer, budget: &Budget<'a>) -> Result<Self> {
        let options = budget.options();
        let room = tokenizer.room(budget.max_tokens, "maxTokens", &options, false)?;
        Ok(Self { tokenizer, options: options.for_text(0, 0), room, scratch: Tokens::default() })
    }

    /// The number of tokens in `text`, or if they are too many, some number above the room.
    fn count(&mut self, text: &str) -> Result<usize> {
        self.tokenizer.tokenize_head(text, self.room, &self.options, &mut self.scratch)?;
        Ok(self.scratch.ids.len())
    }
}
