//! What a model is to read.

use crate::{Result, TextOptions, Tokenizer, Tokens};

/// A text, or a pair of texts that the model reads together.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The first text, such as a question.
    pub text: Sequence<'a>,
    /// The second, such as the passage that answers it.
    pub pair: Option<Sequence<'a>>,
}

/// One text of an [`Input`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Sequence<'a> {
    /// Running text.
    Text(&'a str),
    /// Words that are already split, as data for tagging comes. Each is tokenized as a text of its
    /// own. A token's word is an index into these, and its span lies in that word.
    Words(&'a [&'a str]),
}

impl<'a> From<&'a str> for Sequence<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a [&'a str]> for Sequence<'a> {
    fn from(words: &'a [&'a str]) -> Self {
        Self::Words(words)
    }
}

impl<'a, T: Into<Sequence<'a>>> From<T> for Input<'a> {
    fn from(text: T) -> Self {
        Self { text: text.into(), pair: None }
    }
}

impl<'a, T: Into<Sequence<'a>>> From<(T, T)> for Input<'a> {
    fn from((text, pair): (T, T)) -> Self {
        Self { text: text.into(), pair: Some(pair.into()) }
    }
}

impl<'a> Input<'a> {
    /// The first text for sequence 0, and its pair for 1.
    pub fn sequence(&self, sequence: usize) -> Sequence<'a> {
        if sequence == 0 { self.text } else { self.pair.unwrap_or(Sequence::Text("")) }
    }
}

impl<'a> Sequence<'a> {
    /// The text that the spans of a token of this `word` lie in.
    pub fn text_of(self, word: u32) -> &'a str {
        match self {
            Self::Text(text) => text,
            Self::Words(words) => words.get(word as usize).copied().unwrap_or_default(),
        }
    }

    /// Its length in bytes.
    pub(super) fn len(self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Words(words) => words.iter().map(|word| word.len()).sum(),
        }
    }

    /// Appends its tokens.
    #[inline]
    pub(super) fn tokenize(
        self,
        tokenizer: &Tokenizer,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        match self {
            Self::Text(text) => tokenizer.tokenize_into(text, options, tokens),
            Self::Words(words) => tokenize_words(tokenizer, words, *options, tokens),
        }
    }
}

fn tokenize_words(
    tokenizer: &Tokenizer,
    words: &[&str],
    mut options: TextOptions,
    tokens: &mut Tokens,
) -> Result<()> {
    for (word, number) in words.iter().zip(0..) {
        let mark = tokens.words.len();
        tokenizer.tokenize_into(word, &options, tokens)?;
        tokens.words[mark..].fill(number);
        if let Some(sample) = &mut options.sample {
            // Or else equal words would be spelled alike.
            sample.seed = fastrand::Rng::with_seed(sample.seed).u64(..);
        }
    }
    Ok(())
}
