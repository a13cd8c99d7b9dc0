//! What each stage made of a text.

use super::{
    options::TextOptions,
    pipeline::Wanted,
    tables::{Scratch, Tables},
};
use crate::{
    MergeStep, Result, Span, Tokens,
    error::bail,
    model::{Kind, Sink, Spelling},
    reserve::check_room,
    spec::{Slot, byte_of_token},
    text::byte_level,
};
use alloc::{string::String, vec::Vec};

/// An explanation is for people, and holds a few lists per token.
const MAX_EXPLAINED_BYTES: usize = 1 << 20;

/// How far the stages may stretch a text of that size, as they do when they spell a space as `▁`.
const STRETCH: usize = 3;

/// More than those lists take for each byte.
const ROOM_PER_BYTE: usize = 200;

/// Each stage's output for one text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The text after the normalisers, with its added tokens in place.
    pub normalized: String,
    /// What the pre-tokenizers cut it into. An added token is a word too.
    pub words: Vec<ExplainedWord>,
    /// The tokens, the template's among them.
    pub tokens: Vec<ExplainedToken>,
}

/// A word as the model sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedWord {
    /// It is spelled as the vocabulary is.
    pub text: String,
    /// Where it came from.
    pub span: Span,
}

/// A token, and how it came about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedToken {
    /// Its id.
    pub id: u32,
    /// The bytes that it decodes to.
    pub bytes: Vec<u8>,
    /// Where it came from; empty for the template's.
    pub span: Span,
    /// Its place among the words, unless it is the template's.
    pub word: Option<u32>,
    /// Which stage made it.
    pub kind: TokenKind,
    /// For BPE, the merges that built it, in order.
    pub merges: Vec<MergeStep>,
}

/// Where a token came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// The model spelled text with it.
    Model,
    /// It was matched as a literal.
    Added,
    /// The template put it there.
    Template,
    /// It stands for text that the vocabulary lacks.
    Unknown,
    /// It is one byte of such text.
    Byte,
}

pub struct Explainer<'a> {
    pub tables: &'a Tables,
    pub bytes_of: &'a dyn Fn(u32) -> Result<Vec<u8>>,
}

impl Explainer<'_> {
    pub fn explain(
        &self,
        text: &str,
        options: &TextOptions,
        add_special_tokens: bool,
        scratch: &mut Scratch,
    ) -> Result<Explanation> {
        check_size(text.len(), 1)?;
        let options = TextOptions {
            allowed_special: options.allowed_special,
            offsets: true,
            ..TextOptions::default()
        };
        let (read, spans) = self.read_words(text, &options, scratch)?;
        let mut tokens = Tokens::default();
        self.tables.tokenize(text, &options, &mut tokens, scratch)?;
        check_size(tokens.ids.len(), 1)?;

        let mut explained = Vec::new();
        let mut rest = tokens.ids.iter().zip(&tokens.spans).zip(&tokens.words).peekable();
        for (word, number) in read.iter().zip(0..) {
            let traced = match (&self.tables.model.kind, word) {
                (Kind::Bpe(bpe), Some(word)) => {
                    bpe.trace(word.as_bytes(), &mut scratch.encoder.model.bpe)?
                }
                _ => Vec::new(),
            };
            let mut traced = traced.into_iter().peekable();
            while let Some(((&id, &span), _)) = rest.next_if(|(_, word)| **word == number) {
                explained.push(ExplainedToken {
                    span,
                    word: Some(number),
                    merges: traced
                        .next_if(|(built, _)| *built == id)
                        .map(|(_, merges)| merges)
                        .unwrap_or_default(),
                    ..self.explain_token(
                        id,
                        if word.is_some() { self.model_kind(id) } else { TokenKind::Added },
                    )?
                });
            }
        }

        let (mut normalized, mut done) = (String::new(), 0);
        let mut words = Vec::new();
        for (word, (span, id)) in read.iter().zip(spans.spans.into_iter().zip(spans.ids)) {
            let [start, end] = span.map(|at| at as usize);
            if word.is_none()
                && self
                    .tables
                    .names
                    .added(&self.tables.spec, id)
                    .is_some_and(|token| !token.normalized)
            {
                normalized += &self.tables.normalize(&text[done.min(start)..start])?;
                normalized += &text[start..end];
                done = end;
            }
            let text =
                word.as_ref().map_or_else(|| text[start..end].into(), |word| self.respell(word));
            words.push(ExplainedWord { text, span });
        }
        normalized += &self.tables.normalize(&text[done..])?;
        let tokens = if add_special_tokens { self.with_template(explained)? } else { explained };
        Ok(Explanation { normalized, words, tokens })
    }

    /// Runs the pipeline with one token for each word. Added tokens have no text of the model's.
    fn read_words(
        &self,
        text: &str,
        options: &TextOptions,
        scratch: &mut Scratch,
    ) -> Result<(Vec<Option<String>>, Tokens)> {
        let (mut read, mut spans, mut size) = (Vec::new(), Tokens::default(), 0);
        let (gate, scratch) = (self.tables.gate(options), &mut scratch.pipeline);
        self.tables.pipeline.run(
            text,
            &gate,
            Wanted { offsets: true, joins: false },
            &mut spans,
            scratch,
            &mut |text, words, out| {
                size += text.len();
                check_size(size, STRETCH)?;
                read.resize(out.tokens.ids.len(), None);
                for word in words.iter() {
                    read.push(Some(text[word.clone()].into()));
                    Sink::new(text[word.clone()].as_bytes(), word.start, true, out.tokens)?
                        .push_whole(0);
                    out.end_word();
                }
                Ok(())
            },
        )?;
        read.resize(spans.ids.len(), None);
        Ok((read, spans))
    }

    fn respell(&self, word: &str) -> String {
        match self.tables.pipeline.spelling {
            Spelling::AsWritten => word.into(),
            Spelling::Bytes => word.bytes().map(byte_level::to_char).collect(),
            Spelling::PlainSpaces => word.chars().map(|c| if c == ' ' { '▁' } else { c }).collect(),
        }
    }

    fn model_kind(&self, id: u32) -> TokenKind {
        let model = &self.tables.spec.model;
        match self.tables.spec.vocab.get(id).and_then(byte_of_token) {
            _ if model.unknown() == Some(id) => TokenKind::Unknown,
            Some(_) if model.falls_back_on_bytes() => TokenKind::Byte,
            _ => TokenKind::Model,
        }
    }

    fn explain_token(&self, id: u32, kind: TokenKind) -> Result<ExplainedToken> {
        Ok(ExplainedToken {
            id,
            bytes: (self.bytes_of)(id)?,
            span: [0, 0],
            word: None,
            kind,
            merges: Vec::new(),
        })
    }

    fn with_template(&self, text: Vec<ExplainedToken>) -> Result<Vec<ExplainedToken>> {
        let Some(template) = &self.tables.spec.template else { return Ok(text) };
        let mut tokens = Vec::new();
        for slot in &template.single {
            match *slot {
                Slot::Token { id, .. } => tokens.push(self.explain_token(id, TokenKind::Template)?),
                Slot::Text { .. } => tokens.extend_from_slice(&text),
            }
        }
        Ok(tokens)
    }
}

/// Refuses a text that is too long, before or after the stages have stretched it.
fn check_size(bytes: usize, stretch: usize) -> Result<()> {
    if bytes > MAX_EXPLAINED_BYTES * stretch {
        bail!(LimitExceeded, "explain takes at most {MAX_EXPLAINED_BYTES} bytes of text");
    }
    check_room(bytes * ROOM_PER_BYTE)
}
