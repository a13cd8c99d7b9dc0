//! Gathers the short parts of a text, and the added tokens between them, into one batch of words.
//!
//! Gemma's line breaks are added tokens, and so are Pythia's runs of spaces. A line at a time is too
//! little for the cache's loads to overlap.

use super::output::{EncodeWords, Output};
use crate::{Result, Words, table::key::KEY_BYTES};
use core::ops::Range;

/// A part of so many bytes is a batch by itself.
const LONG_PART: usize = 4 << 10;

/// A stretch of the caller's text, which no stage has rewritten, and its words.
#[derive(Default)]
pub struct Joined {
    start: usize,
    words: Words,
}

/// Where the tokens of a [`Joined`] go.
pub struct Target<'a, 'b> {
    pub text: &'a str,
    pub out: Output<'a>,
    pub encode: &'a mut EncodeWords<'b>,
}

impl Joined {
    /// Forgets what a failed call left.
    #[inline]
    pub fn clear(&mut self) {
        if self.words.text_len() > 0 {
            self.words.reset(0);
        }
    }

    /// Takes the `words` of the part at `start`, unless it is long.
    #[inline]
    pub fn take_words(&mut self, start: usize, words: &Words, target: &mut Target) -> Result<bool> {
        let is_short = words.text_len() < LONG_PART;
        if is_short {
            self.go_on_at(start, target)?;
            self.words.append(words);
        }
        Ok(is_short)
    }

    /// Takes the added token at `span`, unless it is too long for a batch to hold.
    #[inline]
    pub fn take_token(&mut self, id: u32, span: Range<usize>, target: &mut Target) -> Result<bool> {
        let is_short = (1..=KEY_BYTES).contains(&span.len());
        if is_short {
            self.go_on_at(span.start, target)?;
            self.words.append_token(id, span.len());
        }
        Ok(is_short)
    }

    #[inline]
    fn go_on_at(&mut self, start: usize, target: &mut Target) -> Result<()> {
        let len = self.words.text_len();
        if self.start + len != start || len > 4 * LONG_PART {
            self.flush(target)?;
            self.start = start;
        }
        Ok(())
    }

    /// Adds the tokens of all that has been taken, and gives the number of spans so far.
    #[inline]
    pub fn flush(&mut self, target: &mut Target) -> Result<usize> {
        if self.words.text_len() > 0 {
            self.encode(target)?;
        }
        Ok(target.out.tokens.spans.len())
    }

    #[inline(never)]
    fn encode(&mut self, Target { text, out, encode }: &mut Target) -> Result<()> {
        let (mark, end) = (out.tokens.spans.len(), self.start + self.words.text_len());
        encode(&text[self.start..end], &mut self.words, out)?;
        out.shift_spans(mark, self.start);
        self.words.reset(0);
        self.start = end;
        Ok(())
    }
}
