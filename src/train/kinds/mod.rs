//! Each kind of tokenizer: the stages before its model, and how its word counts become a spec.

mod byte_bpe;
mod sentencepiece;
mod wordpiece;

use super::{
    charsmap,
    counts::WordCounts,
    options::{Kind, Options},
    steps::Pace,
    vocabulary::Vocabulary,
};
use crate::{
    Result, Spec,
    spec::{Decoder, Model, Normalizer, PreTokenizer},
};
use alloc::{vec, vec::Vec};

/// All that is known of a tokenizer before its corpus.
pub(super) struct Job {
    pub options: Options,
    pub vocabulary: Vocabulary,
    pub normalizers: Vec<Normalizer>,
    pub pre_tokenizers: Vec<PreTokenizer>,
}

impl Job {
    pub fn new(options: Options, vocabulary: Vocabulary) -> Result<Self> {
        let (normalizers, pre_tokenizers) = match options.kind {
            Kind::ByteBpe => byte_bpe::stages(&options, &vocabulary)?,
            Kind::WordPiece => wordpiece::stages(&options)?,
            _ => (vec![sentencepiece::normalizer(&options, &vocabulary)?], Vec::new()),
        };
        Ok(Self { options, vocabulary, normalizers, pre_tokenizers })
    }

    pub async fn learn(self, words: WordCounts, pace: &Pace) -> Result<Spec> {
        match self.options.kind {
            Kind::ByteBpe => byte_bpe::learn(self, words, pace).await,
            Kind::WordPiece => wordpiece::learn(self, words, pace).await,
            _ => sentencepiece::learn(self, words, pace).await,
        }
    }

    fn into_spec(mut self, model: Model, decoder: Decoder) -> Result<Spec> {
        let mut spec = Spec::new(self.vocabulary.finish()?, model);
        spec.added_tokens = self.vocabulary.added_tokens();
        spec.normalizers = self.normalizers;
        spec.pre_tokenizers = self.pre_tokenizers;
        spec.decoders = Some(vec![decoder]);
        spec.settings.roles = self.vocabulary.roles;
        spec.settings.split_special_tokens = true;
        Ok(spec)
    }
}

/// The normalisation rules as a stage of tokenizer.json, if there are any.
fn precompiled(options: &Options) -> Result<Vec<Normalizer>> {
    let map = charsmap::compile(options.rules(), false)?;
    Ok(if map.is_empty() { Vec::new() } else { vec![Normalizer::Precompiled(map)] })
}
