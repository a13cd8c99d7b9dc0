//! What each stage made of a text.

use super::{TextOptions, Tokenizer};
use crate::{
    MergeStep, Result, Span, Tokens,
    error::bail,
    model::{Kind, Sink, Spelling},
    spec::{self, PieceKind, Slot, byte_of_token},
    text::byte_level,
};
use alloc::{string::String, vec::Vec};

/// An explanation is for people, and holds a few lists per token.
const MAX_EXPLAINED_BYTES: usize = 4 << 20;

/// Each stage's output for one text.
#[derive(Clone, Debug, PartialEq)]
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
pub struct ExplainedWord {
    /// It is spelled as the vocabulary is.
    pub text: String,
    /// Where it came from.
    pub span: Span,
}

/// A token, and how it came about.
#[derive(Clone, Debug, PartialEq)]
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

impl Tokenizer {
    /// Tokenizes `text`, and tells what happened on the way.
    pub fn explain(
        &self,
        text: &str,
        options: &TextOptions,
        add_special_tokens: bool,
    ) -> Result<Explanation> {
        if text.len() > MAX_EXPLAINED_BYTES {
            bail!(
                LimitExceeded,
                "the text has {} bytes; explain takes at most {MAX_EXPLAINED_BYTES}",
                text.len()
            );
        }
        let options = TextOptions {
            allowed_special: options.allowed_special,
            offsets: true,
            ..TextOptions::default()
        };
        let (read, spans) = self.read_words(text, &options)?;
        let mut tokens = Tokens::default();
        self.tokenize_into(text, &options, &mut tokens)?;

        let mut explained = Vec::new();
        let mut rest = tokens.ids.iter().zip(&tokens.spans).zip(&tokens.words).peekable();
        for (word, number) in read.iter().zip(0..) {
            let traced = match (&mut self.encoder.borrow_mut().model.kind, word) {
                (Kind::Bpe(bpe), Some(word)) => bpe.trace(word.as_bytes())?,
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
                && self.names.added(&self.spec, id).is_some_and(|token| !token.normalized)
            {
                normalized += &self.normalize(&text[done.min(start)..start])?;
                normalized += &text[start..end];
                done = end;
            }
            let text =
                word.as_ref().map_or_else(|| text[start..end].into(), |word| self.respell(word));
            words.push(ExplainedWord { text, span });
        }
        normalized += &self.normalize(&text[done..])?;
        let tokens = if add_special_tokens { self.with_template(explained)? } else { explained };
        Ok(Explanation { normalized, words, tokens })
    }

    /// Runs the pipeline with one token for each word. Added tokens have no text of the model's.
    fn read_words(
        &self,
        text: &str,
        options: &TextOptions,
    ) -> Result<(Vec<Option<String>>, Tokens)> {
        let (mut read, mut spans) = (Vec::new(), Tokens::default());
        self.pipeline.borrow_mut().run(text, options, &mut spans, &mut |text, words, out| {
            read.resize(out.tokens.ids.len(), None);
            for word in words.iter() {
                read.push(Some(text[word.clone()].into()));
                Sink::new(text[word.clone()].as_bytes(), word.start, true, out.tokens)
                    .push_whole(0);
                out.end_word();
            }
            Ok(())
        })?;
        read.resize(spans.ids.len(), None);
        Ok((read, spans))
    }

    fn respell(&self, word: &str) -> String {
        match self.pipeline.borrow().spelling {
            Spelling::AsWritten => word.into(),
            Spelling::Bytes => word.bytes().map(byte_level::to_char).collect(),
            Spelling::PlainSpaces => word.chars().map(|c| if c == ' ' { '▁' } else { c }).collect(),
        }
    }

    fn model_kind(&self, id: u32) -> TokenKind {
        let (is_unknown, byte_fallback) = match &self.spec.model {
            spec::Model::Bpe(model) => (model.unknown == Some(id), model.byte_fallback),
            spec::Model::Unigram(model) => (model.unknown == Some(id), model.byte_fallback),
            spec::Model::SentencePiece(model) => {
                (model.kinds[id as usize] == PieceKind::Unknown, model.byte_fallback)
            }
            spec::Model::WordPiece(spec::WordPiece { unknown, .. })
            | spec::Model::WordLevel { unknown } => (*unknown == Some(id), false),
        };
        match self.spec.vocab.get(id).and_then(byte_of_token) {
            _ if is_unknown => TokenKind::Unknown,
            Some(_) if byte_fallback => TokenKind::Byte,
            _ => TokenKind::Model,
        }
    }

    fn explain_token(&self, id: u32, kind: TokenKind) -> Result<ExplainedToken> {
        Ok(ExplainedToken {
            id,
            bytes: self.token_bytes(id)?,
            span: [0, 0],
            word: None,
            kind,
            merges: Vec::new(),
        })
    }

    fn with_template(&self, text: Vec<ExplainedToken>) -> Result<Vec<ExplainedToken>> {
        let Some(template) = &self.spec.template else { return Ok(text) };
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
