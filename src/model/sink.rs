//! What a model is given, and where it puts the tokens.

use crate::{Result, Tokens, text::utf8::is_continuation};
use core::ops::Range;

/// A word to encode.
#[derive(Clone, Copy)]
pub struct Job {
    /// Its first byte in the text, and its end.
    pub span: [u32; 2],
    /// It was cut from a longer word.
    pub is_piece: bool,
    /// The caller's name for it.
    pub tag: u16,
}

/// The text of some jobs, and where their tokens go.
pub struct Outlet<'a> {
    pub text: &'a [u8],
    pub offsets: bool,
    pub tokens: &'a mut Tokens,
    /// Is told each time that a job's tokens have been added.
    pub on_done: &'a mut dyn FnMut(&Job, &mut Tokens),
}

impl<'a> Outlet<'a> {
    #[inline]
    pub fn bytes(&self, job: &Job) -> &'a [u8] {
        &self.text[job.span[0] as usize..job.span[1] as usize]
    }

    /// Has `encode` add the tokens of `job`.
    #[inline]
    pub fn deliver(
        &mut self,
        job: &Job,
        encode: impl FnOnce(&mut Sink) -> Result<()>,
    ) -> Result<()> {
        encode(&mut Sink::new(self.bytes(job), job.span[0] as usize, self.offsets, self.tokens))?;
        (self.on_done)(job, self.tokens);
        Ok(())
    }
}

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
    pub fn new(word: &'a [u8], start: usize, offsets: bool, tokens: &'a mut Tokens) -> Self {
        Self { start: offsets.then_some(start), word, tokens }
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
