//! A spec, compiled for speed.
//!
//! A text goes through the [`pipeline`] to become words, and each word through the [`encoder`],
//! which asks the [`cache`] first and the model only for a word that is new.

mod added;
mod after_cut;
mod cache;
mod check;
mod control;
mod cuts;
mod decoding;
mod encoder;
mod explain;
mod explain_word;
mod gate;
mod joined;
mod n_best;
mod names;
mod options;
mod output;
mod pipeline;
mod respelling;
mod sample;
mod tables;
mod trim;
mod warm_up;

use crate::{MergeStep, Result, Spec, Tokens, error::bail, features::FAMILIES};
use alloc::{string::String, sync::Arc, vec::Vec};
use core::fmt;
use cuts::Cutter;
use regex_automata::util::pool::Pool;
use tables::{Scratch, Tables};

pub(crate) use cuts::Cuts;
pub use explain::{ExplainedToken, ExplainedWord, Explanation, TokenKind};
pub use explain_word::WordExplanation;
pub use options::{AllowedSpecial, Sample, TextOptions};

/// Turns text into ids, and ids into text.
///
/// Threads can share one, and a clone is as cheap as an [`Arc`]'s. The tables exist once. Each
/// thread that encodes borrows a cache of words and some scratch space from a pool.
#[derive(Clone)]
pub struct Tokenizer {
    tables: Arc<Tables>,
    scratch: Arc<Pool<Scratch>>,
}

impl Tokenizer {
    /// Checks and compiles `spec`.
    pub fn new(spec: Spec) -> Result<Self> {
        let scratch: Pool<Scratch> = Pool::new(Scratch::default);
        Ok(Self { tables: Arc::new(Tables::new(spec)?), scratch: Arc::new(scratch) })
    }

    /// What this tokenizer was made from.
    pub fn spec(&self) -> &Spec {
        &self.tables.spec
    }

    /// Appends the tokens of `text`, with no template.
    pub fn tokenize_into(
        &self,
        text: &str,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        self.refuse_infilling(text, options)?;
        self.tables.tokenize(text, options, tokens, &mut self.scratch.get())
    }

    #[inline]
    fn refuse_infilling(&self, text: &str, options: &TextOptions) -> Result<()> {
        if FAMILIES
            && let Some(token) = &self.spec().settings.fill_token
            && matches!(options.allowed_special, AllowedSpecial::ByFormat | AllowedSpecial::All)
            && text.contains(token.as_str())
        {
            bail!(
                Unsupported,
                option = "config",
                "infilling at {token} is not supported; for plain text, set fill_token to null in config"
            );
        }
        Ok(())
    }

    /// Finds where a text can be cut so that no token changes.
    pub(crate) fn cutter<'a>(&'a self, options: &TextOptions<'a>, cuts: Cuts) -> Cutter<'a> {
        Cutter::new(&self.tables, options, cuts)
    }

    /// Appends the ids of a text that starts at a cut. See [`after_cut::tokenize`].
    pub(crate) fn tokenize_after(
        &self,
        text: &str,
        context: usize,
        score: Option<&mut f64>,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        self.refuse_infilling(text, options)?;
        let scratch = &mut self.scratch.get();
        after_cut::tokenize(&self.tables, (text, context), score, options, tokens, scratch)
    }

    /// The id of a token, as the vocabulary spells it.
    pub fn token_to_id(&self, token: &str) -> Option<u32> {
        self.tables.names.id(self.spec(), token)
    }

    /// The vocabulary's spelling of an id.
    #[inline]
    pub fn id_to_token(&self, id: u32) -> Option<&str> {
        self.tables.names.token(self.spec(), id)
    }

    /// The ids of the special tokens and of the chat markers, such as DeepSeek's `<｜User｜>`.
    /// [`AllowedSpecial::None`] keeps them all out of a text.
    pub fn control_ids(&self) -> impl Iterator<Item = u32> {
        self.tables.controls.ids.iter()
    }

    /// `text` after the normalisers. SentencePiece's leaves spaces as spaces here, so that this is
    /// what decoding gives back.
    pub fn normalize(&self, text: &str) -> Result<String> {
        self.tables.normalize(text)
    }

    /// Tokenizes `text`, and tells what happened on the way.
    pub fn explain(
        &self,
        text: &str,
        options: &TextOptions,
        add_special_tokens: bool,
    ) -> Result<Explanation> {
        let explainer =
            explain::Explainer { tables: &self.tables, bytes_of: &|id| self.own_bytes(id) };
        explainer.explain(text, options, add_special_tokens, &mut self.scratch.get())
    }

    /// How the model cuts one `word`, which is spelled as the vocabulary is.
    pub fn explain_word(&self, word: &str) -> Result<WordExplanation> {
        explain_word::explain_word(&self.tables, word)
    }

    /// The merges that build a BPE token, in order, or none if merges do not lead to it.
    pub fn merges_of(&self, id: u32) -> Result<Vec<MergeStep>> {
        explain_word::merges_of(&self.tables, id, &mut self.scratch.get())
    }

    /// The `n` most probable spellings of `text` under a Unigram model, the best first, each with
    /// its log probability. There is no template.
    pub fn n_best(&self, text: &str, n: usize) -> Result<Vec<(Vec<u32>, f64)>> {
        n_best::n_best(&self.tables, text, n, &mut self.scratch.get())
    }

    /// Builds the tables that only pay on much text now, and not little by little as text comes.
    pub fn warm_up(&self) {
        let Scratch { encoder, warm_up, .. } = &mut *self.scratch.get();
        let (model, gate) = (&self.tables.model, &self.tables.gate(&TextOptions::default()));
        warm_up.pay(usize::MAX, warm_up::Subject { model, gate, encoder, offsets: false });
    }

    /// Gives back the scratch space that a huge text took on this thread.
    pub fn shrink(&self) {
        let mut scratch = self.scratch.get();
        scratch.pipeline = Default::default();
        scratch.encoder.shrink();
    }
}

impl fmt::Debug for Tokenizer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spec = self.spec();
        f.debug_struct("Tokenizer")
            .field("vocab_size", &spec.vocab_size())
            .field("normalizers", &spec.normalizers.len())
            .field("pre_tokenizers", &spec.pre_tokenizers)
            .finish_non_exhaustive()
    }
}
