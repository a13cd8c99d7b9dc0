//! The vocabulary as the bytes that a model meets in text.

use crate::{byte_level, spec::Vocab};
use alloc::vec::Vec;

/// Two stages only respell text: one writes bytes as `Ġ` and its kin, the other spaces as `▁`.
/// Undoing that in the vocabulary, once, saves doing it to every text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The model reads what the vocabulary has.
    AsWritten,
    /// The model reads raw bytes.
    Bytes,
    /// The model reads a space wherever the vocabulary has `▁`.
    PlainSpaces,
}

impl Spelling {
    /// Appends the text that `token` stands for, or nothing if no text leads to it.
    pub fn push_text(self, token: &str, text: &mut Vec<u8>) {
        match self {
            Self::AsWritten => text.extend(token.as_bytes()),
            Self::Bytes => _ = byte_level::push_bytes(token, text),
            Self::PlainSpaces if token.as_bytes().contains(&b' ') => {}
            Self::PlainSpaces => {
                let mut rest = token.as_bytes();
                while let [first, tail @ ..] = rest {
                    let after_space = rest.strip_prefix("▁".as_bytes());
                    text.push(if after_space.is_some() { b' ' } else { *first });
                    rest = after_space.unwrap_or(tail);
                }
            }
        }
    }
}

/// Each id's text. It is empty where no text leads to the id.
pub struct Lexicon {
    pub spelling: Spelling,
    /// The length of the longest.
    pub longest: usize,
    text: Vec<u8>,
    starts: Vec<u32>,
}

impl Lexicon {
    #[inline(never)]
    pub fn new(vocab: &Vocab, spelling: Spelling, is_matched: &dyn Fn(u32) -> bool) -> Self {
        let mut starts = Vec::with_capacity(vocab.len() as usize + 1);
        starts.push(0);
        let mut lexicon =
            Self { spelling, longest: 0, text: Vec::with_capacity(vocab.text_len()), starts };
        for id in 0..vocab.len() {
            let token = vocab.get(id).filter(|_| is_matched(id));
            lexicon.push_token(token.unwrap_or_default());
        }
        lexicon
    }

    #[inline(never)]
    fn push_token(&mut self, token: &str) {
        let start = self.text.len();
        self.spelling.push_text(token, &mut self.text);
        // A byte-level vocabulary has a token for 0xFF, which is in no text and no `Key`.
        if self.text[start..].contains(&0xFF) {
            self.text.truncate(start);
        }
        self.close();
    }

    /// Gives `text` the next id.
    pub fn push(&mut self, text: &[u8]) {
        self.text.extend(text);
        self.close();
    }

    fn close(&mut self) {
        self.starts.push(self.text.len() as u32);
        self.longest = self.longest.max(self.get(self.len() - 1).len());
    }

    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u8] {
        match self.starts.get(id as usize..) {
            Some(&[start, end, ..]) => &self.text[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The text of `id`, and then that of all later ids.
    #[inline]
    pub fn text_from(&self, id: u32) -> &[u8] {
        &self.text[self.starts[id as usize] as usize..]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], u32)> {
        (0..self.len()).map(|id| (self.get(id), id)).filter(|(text, _)| !text.is_empty())
    }
}
