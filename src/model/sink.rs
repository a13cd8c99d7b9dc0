//! Where a model puts the tokens of one word.

use crate::{Tokens, utf8::is_continuation};
use core::ops::Range;

/// A word, and the place for its tokens.
pub struct Sink<'a> {
    /// Whole characters of UTF-8.
    pub word: &'a [u8],
    /// Where the word starts in the text, if offsets are wanted.
    start: Option<usize>,
    tokens: &'a mut Tokens,
}

impl<'a> Sink<'a> {
    #[inline]
    pub fn new(text: &'a [u8], word: Range<usize>, offsets: bool, tokens: &'a mut Tokens) -> Self {
        Self { start: offsets.then_some(word.start), word: &text[word], tokens }
    }

    /// Adds a token that stands for `word[bytes]`.
    #[inline]
    pub fn push(&mut self, id: u32, bytes: Range<usize>) {
        self.tokens.ids.push(id);
        if let Some(start) = self.start {
            self.push_span(start, bytes);
        }
    }

    /// Adds a token that stands for the whole word.
    #[inline]
    pub fn push_whole(&mut self, id: u32) {
        self.push(id, 0..self.word.len());
    }

    /// Tokens that share a character each get all of it.
    fn push_span(&mut self, word_start: usize, Range { mut start, mut end }: Range<usize>) {
        let is_inside = |at: usize| self.word.get(at).is_some_and(|&byte| is_continuation(byte));
        while is_inside(start) {
            start -= 1;
        }
        while is_inside(end) {
            end += 1;
        }
        self.tokens.spans.push([start, end].map(|at| (word_start + at) as u32));
    }
}
