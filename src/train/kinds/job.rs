//! What the kinds share.

use crate::{
    Result, Spec,
    spec::{Decoder, Model, Normalizer, PreTokenizer},
    train::{charsmap, options::Options, vocabulary::Vocabulary},
};
use alloc::{vec, vec::Vec};

/// All that is known of a tokenizer before its corpus.
pub struct Job {
    pub options: Options,
    pub vocabulary: Vocabulary,
    pub normalizers: Vec<Normalizer>,
    pub pre_tokenizers: Vec<PreTokenizer>,
}

impl Job {
    pub(super) fn into_spec(mut self, model: Model, decoder: Decoder) -> Result<Spec> {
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
pub(super) fn precompiled(options: &Options) -> Result<Vec<Normalizer>> {
    let map = charsmap::compile(options.rules(), false)?;
    Ok(if map.is_empty() { Vec::new() } else { vec![Normalizer::Precompiled(map)] })
}
