//! What a model is given, and where it puts the tokens.

use crate::{Result, Tokens, table::id_set::IdSet, text::utf8::is_continuation};
use core::ops::Range;

/// One of a batch of words to encode.
#[derive(Clone, Copy)]
pub struct Word {
    /// Its first byte in the text, and its end.
    pub span: [u32; 2],
    /// It was cut from a longer word.
    pub is_piece: bool,
    /// The caller's number for it.
    pub index: u16,
}

/// The text of a batch of words, and the place for their tokens.
pub struct BatchSink<'a> {
    pub text: &'a [u8],
    pub offsets: bool,
    /// Tokens to spell the words without, as if the vocabulary lacked them.
    pub banned: &'a IdSet,
    pub tokens: &'a mut Tokens,
    /// Is told each time that a word's tokens have been added.
    pub on_done: &'a mut dyn FnMut(&Word, &mut Tokens),
}

impl<'a> BatchSink<'a> {
    #[inline]
    pub fn bytes(&self, word: &Word) -> &'a [u8] {
        &self.text[word.span[0] as usize..word.span[1] as usize]
    }

    /// Has `encode` add the tokens of `word`.
    #[inline]
    pub fn with(
        &mut self,
        word: &Word,
        encode: impl FnOnce(&mut Sink) -> Result<()>,
    ) -> Result<()> {
        let (bytes, start) = (self.bytes(word), word.span[0] as usize);
        let sink = Sink::new(bytes, start, self.offsets, self.tokens)?;
        encode(&mut Sink { banned: self.banned, ..sink })?;
        (self.on_done)(word, self.tokens);
        Ok(())
    }
}

/// A word, and the place for its tokens.
pub struct Sink<'a> {
    /// Whole characters of UTF-8.
    pub word: &'a [u8],
    /// See [`BatchSink::banned`].
    pub banned: &'a IdSet,
    /// Where the word starts in the text, if offsets are wanted.
    start: Option<usize>,
    tokens: &'a mut Tokens,
}

impl<'a> Sink<'a> {
    /// Makes room for the tokens of a word of any usual length.
    #[inline]
    pub fn new(
        word: &'a [u8],
        start: usize,
        offsets: bool,
        tokens: &'a mut Tokens,
    ) -> Result<Self> {
        tokens.make_room(word.len().min(1 << 12), offsets)?;
        Ok(Self { word, banned: IdSet::EMPTY, start: offsets.then_some(start), tokens })
    }

    /// Makes room for `count` tokens of a word that may be huge.
    pub fn make_room(&mut self, count: usize) -> Result<()> {
        self.tokens.make_room(count, self.start.is_some())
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
