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
//! assert_eq!(&text[bert.chunk(text, &budget, &Default::default())?[1].range.clone()], "Go on on.");
//! # Ok::<(), subword::Error>(())
//! ```

mod boundary;
mod chunk;
mod code;
mod markdown;
mod meter;
mod outline;
mod survey;
mod truncate;

use crate::{Result, Tokenizer, inputs::Frame};
use alloc::vec::Vec;
use meter::Meter;

pub use chunk::{Chunk, ChunkOptions, TextFormat};
pub use meter::Budget;
pub use truncate::{Keep, Kept};

impl Tokenizer {
    /// Whether `text` is within `budget`. It stops at the first safe cut past the limit.
    pub fn fits(&self, text: &str, budget: &Budget) -> Result<bool> {
        if Frame::new(self.spec(), &budget.options(), false).added() > budget.max_tokens {
            return Ok(false);
        }
        let mut meter = Meter::new(self, budget)?;
        Ok(meter.count(text)? <= meter.room)
    }

    /// Cuts `text` so that it is within `budget` when encoded again.
    ///
    /// Cuts fall between graphemes, or between characters if not even one grapheme fits.
    pub fn truncate<'a>(&self, text: &'a str, budget: &Budget, keep: Keep) -> Result<Kept<'a>> {
        truncate::truncate(Meter::new(self, budget)?, text, keep)
    }

    /// Splits `text` into chunks within `budget`. With no overlap they join to the text.
    pub fn chunk(&self, text: &str, budget: &Budget, options: &ChunkOptions) -> Result<Vec<Chunk>> {
        chunk::chunk(Meter::new(self, budget)?, text, budget.max_tokens, options)
    }
}
