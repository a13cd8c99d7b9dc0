//! All that threads share of a tokenizer, and the way from a text to its tokens.

use super::{
    check::check,
    control::Controls,
    encoder::Encoder,
    gate::Gate,
    names::Names,
    options::TextOptions,
    pipeline::{self, Pipeline, Wanted},
    sample::Sampler,
    trim::Trimmer,
    warm_up::{Subject, WarmUp},
};
use crate::{
    Result, Spec, Tokens, decode::Decoding, features::FAMILIES, model::Model,
    normalize::Normalizers, reserve::Reserve, spec::Normalizer, text::rewrite::Rewrites,
};
use alloc::{boxed::Box, string::String, sync::Arc};
use once_cell::race::OnceBox;

pub struct Tables {
    pub spec: Arc<Spec>,
    pub names: Names,
    pub controls: Controls,
    pub pipeline: Pipeline,
    pub model: Model,
    trimmer: Option<Trimmer>,
    pub decoding: OnceBox<Decoding>,
    /// The pipeline's own may leave spaces unspelled.
    plain_normalizers: OnceBox<Normalizers>,
}

/// What one thread writes to while it encodes.
#[derive(Default)]
pub struct Scratch {
    pub pipeline: pipeline::Scratch,
    pub encoder: Encoder,
    pub warm_up: WarmUp,
}

impl Tables {
    pub fn new(spec: Spec) -> Result<Self> {
        check(&spec)?;
        let spec = Arc::new(spec);
        let pipeline = Pipeline::new(&spec)?;
        Ok(Self {
            names: Names::new(&spec)?,
            controls: Controls::new(&spec, pipeline.spelling),
            model: Model::new(&spec, pipeline.spelling)?,
            trimmer: spec.trim_offsets.map(Trimmer::new),
            decoding: OnceBox::new(),
            plain_normalizers: OnceBox::new(),
            pipeline,
            spec,
        })
    }

    /// Which special tokens and chat markers a call with `options` lets its text spell.
    #[inline]
    pub fn gate<'a>(&'a self, options: &TextOptions<'a>) -> Gate<'a> {
        Gate::new(options, &self.controls, !self.spec.settings.split_special_tokens)
    }

    /// Appends the tokens of `text`, with no template.
    #[inline]
    pub fn tokenize(
        &self,
        text: &str,
        options: &TextOptions,
        tokens: &mut Tokens,
        Scratch { pipeline, encoder, warm_up }: &mut Scratch,
    ) -> Result<()> {
        let (gate, mark) = (self.gate(options), tokens.ids.len());
        let sampler = options.sample.map(|sample| Sampler::new(sample, &self.spec, &self.model));
        let mut sampler = sampler.transpose()?.flatten();
        warm_up.pay(
            text.len(),
            Subject { model: &self.model, gate: &gate, encoder, offsets: options.offsets },
        );
        self.pipeline.run(
            text,
            &gate,
            Wanted { offsets: options.offsets, joins: sampler.is_none() },
            tokens,
            pipeline,
            &mut |text, words, out| match &mut sampler {
                None => encoder.encode(&self.model, &gate, text, words, out),
                Some(sampler) => sampler.encode(&gate, text, words, out, &mut encoder.model),
            },
        )?;
        if let Some(trimmer) = self.trimmer.as_ref().filter(|_| FAMILIES && options.offsets) {
            let count = tokens.ids.len() - mark;
            trimmer.trim(&self.spec, text, tokens, count, &pipeline.noted_spaces);
        }
        Ok(())
    }

    pub fn normalize(&self, text: &str) -> Result<String> {
        let normalizers = self.plain_normalizers.get_or_try_init(|| {
            let mut steps = self.spec.normalizers.clone();
            for step in &mut steps {
                if let Normalizer::SentencePiece(step) = step {
                    (step.escape_whitespaces, step.add_dummy_prefix) = (false, false);
                }
            }
            Normalizers::new(&steps).map(Box::new)
        })?;
        let (mut scratch, mut copy) = (Rewrites::default(), String::new());
        let normalized = normalizers.apply(text, false, &mut scratch)?;
        copy.make_room(normalized.len())?;
        Ok(copy + normalized)
    }
}
