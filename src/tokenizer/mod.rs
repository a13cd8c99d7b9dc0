//! A spec, compiled for speed.
//!
//! A text goes through the [`pipeline`] to become words, and each word through the [`encoder`],
//! which asks the [`cache`] first and the model only for a word that is new.

mod added;
mod cache;
mod check;
mod encoder;
mod explain;
mod gate;
mod names;
mod options;
mod output;
mod pipeline;
mod respelling;
mod sample;
mod settled;
mod trim;

use crate::{
    Result, Spec, Tokens,
    decode::Decoding,
    model::Model,
    normalize::Normalizers,
    pattern::{RegexEngine, default_engine},
    spec::Normalizer,
    text::rewrite::Rewrites,
};
use alloc::{boxed::Box, string::String};
use core::cell::RefCell;
use encoder::Encoder;
use names::Names;
use once_cell::race::OnceBox;
use pipeline::Pipeline;
use trim::Trimmer;

pub use explain::{ExplainedToken, ExplainedWord, Explanation, TokenKind};
pub use options::{AllowedSpecial, Sample, TextOptions};

/// Turns text into ids, and ids into text.
pub struct Tokenizer {
    spec: Spec,
    regex: RegexEngine,
    names: Names,
    pipeline: RefCell<Pipeline>,
    encoder: RefCell<Encoder>,
    trimmer: Option<RefCell<Trimmer>>,
    decoding: OnceBox<Decoding>,
    /// The pipeline's own may leave spaces unspelled.
    plain_normalizers: OnceBox<Normalizers>,
}

impl Tokenizer {
    /// Checks and compiles `spec`.
    pub fn new(spec: Spec) -> Result<Self> {
        Self::with_regex(spec, default_engine)
    }

    /// As [`new`](Self::new), with an engine of the caller's for unusual patterns.
    pub fn with_regex(spec: Spec, regex: RegexEngine) -> Result<Self> {
        check::check(&spec)?;
        let pipeline = Pipeline::new(&spec, regex)?;
        Ok(Self {
            names: Names::new(&spec, regex)?,
            encoder: Encoder::new(Model::new(&spec, pipeline.spelling)?).into(),
            trimmer: spec.trim_offsets.map(Trimmer::new).map(RefCell::new),
            decoding: OnceBox::new(),
            plain_normalizers: OnceBox::new(),
            pipeline: pipeline.into(),
            regex,
            spec,
        })
    }

    /// What this tokenizer was made from.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Appends the tokens of `text`, with no template.
    pub fn tokenize_into(
        &self,
        text: &str,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        if options.unfinished {
            return self.tokenize_settled(text, options, tokens);
        }
        let mark = tokens.ids.len();
        if let Some(sample) = options.sample {
            self.sample_into(text, sample, options, tokens)?;
        } else {
            let mut encoder = self.encoder.borrow_mut();
            self.pipeline.borrow_mut().run(text, options, tokens, &mut |text, words, out| {
                encoder.encode(text, words, out)
            })?;
        }
        if let Some(trimmer) = self.trimmer.as_ref().filter(|_| options.offsets) {
            let count = tokens.ids.len() - mark;
            trimmer.borrow_mut().trim(
                &self.spec,
                text,
                tokens,
                count,
                &self.pipeline.borrow().noted_spaces,
            );
        }
        Ok(())
    }

    /// The id of a token, as the vocabulary spells it.
    pub fn token_to_id(&self, token: &str) -> Option<u32> {
        self.names.id(&self.spec, token)
    }

    /// The vocabulary's spelling of an id.
    #[inline]
    pub fn id_to_token(&self, id: u32) -> Option<&str> {
        self.names.token(&self.spec, id)
    }

    /// `text` after the normalisers. SentencePiece's leaves spaces as spaces here, so that this is
    /// what decoding gives back.
    pub fn normalize(&self, text: &str) -> Result<String> {
        let normalizers = self.plain_normalizers.get_or_try_init(|| {
            let mut steps = self.spec.normalizers.clone();
            for step in &mut steps {
                if let Normalizer::SentencePiece(step) = step {
                    (step.escape_whitespaces, step.add_dummy_prefix) = (false, false);
                }
            }
            Normalizers::new(&steps, self.regex).map(Box::new)
        })?;
        Ok(normalizers.apply(text, false, &mut Rewrites::default())?.into())
    }

    /// Builds the tables that only pay on much text, without waiting for that much to come.
    pub fn warm_up(&self) {
        self.encoder.borrow_mut().warm_up();
    }

    /// Gives back the scratch space that a huge text took.
    pub fn shrink(&self) {
        self.pipeline.borrow_mut().shrink();
        self.encoder.borrow_mut().model.shrink();
    }

    /// The tables for decoding, which are built on first use.
    pub(crate) fn decoding(&self) -> Result<&Decoding> {
        self.decoding.get_or_try_init(|| Decoding::new(self, self.regex).map(Box::new))
    }
}
