//! Subword regularisation: a spelling drawn at random, in place of the best.

use super::{gate::Gate, options::Sample, output::Output};
use crate::{
    Result, Spec, Tokens, Words,
    error::bail,
    model::{self, BatchSink, Kind, Model, Word},
    spec,
    table::id_set::IdSet,
};
use alloc::vec::Vec;

/// What the papers on both methods found to work best.
const USUAL_STRENGTH: f32 = 0.1;

/// The words that go to the model together.
const BATCH: usize = 256;

/// Draws the tokens of one text.
pub struct Sampler<'a> {
    model: &'a Model,
    /// Unigram's `alpha`, or BPE's `dropout`.
    strength: f32,
    random: fastrand::Rng,
}

impl<'a> Sampler<'a> {
    /// `None` if nothing is left to chance.
    #[inline(never)]
    pub fn new(sample: Sample, spec: &Spec, model: &'a Model) -> Result<Option<Self>> {
        let stored_dropout =
            if let spec::Model::Bpe(bpe) = &spec.model { bpe.dropout } else { None };
        let strength = match (&model.kind, sample.alpha, sample.dropout) {
            (Kind::Bpe(_), None, dropout) => match dropout.or(stored_dropout) {
                Some(0.0) => return Ok(None),
                Some(chance @ 0.0..=1.0) => chance,
                None => USUAL_STRENGTH,
                _ => bail!(InvalidArgument, option = "sample", "`dropout` must be from 0 to 1"),
            },
            (Kind::Unigram(_), alpha, None) => match alpha.unwrap_or(USUAL_STRENGTH) {
                alpha @ 0.0..f32::INFINITY => alpha,
                _ => bail!(InvalidArgument, option = "sample", "`alpha` must be 0 or more"),
            },
            (Kind::Bpe(_), ..) => bail!(
                InvalidArgument,
                option = "sample",
                "this is a BPE tokenizer, which is sampled by `dropout`, not `alpha`"
            ),
            (Kind::Unigram(_), ..) => bail!(
                InvalidArgument,
                option = "sample",
                "this is a Unigram tokenizer, which is sampled by `alpha`, not `dropout`"
            ),
            _ => bail!(
                InvalidArgument,
                option = "sample",
                "only BPE and Unigram tokenizers can be sampled; this one has one spelling for each word"
            ),
        };
        Ok(Some(Self { model, strength, random: fastrand::Rng::with_seed(sample.seed) }))
    }

    /// Adds the tokens of `words`, which cut `text`.
    #[inline(never)]
    pub fn encode(
        &mut self,
        gate: &Gate,
        text: &str,
        words: &Words,
        out: &mut Output,
        scratch: &mut model::Scratch,
    ) -> Result<()> {
        let &mut Output { ref mut tokens, offsets, word: ref mut number, .. } = out;
        let on_done = &mut |_: &Word, tokens: &mut Tokens| {
            if offsets {
                tokens.words.resize(tokens.spans.len(), *number);
                *number += 1;
            }
        };
        let banned = if gate.controls.are_in_model { gate.banned() } else { IdSet::EMPTY };
        let sinks = &mut BatchSink { text: text.as_bytes(), offsets, banned, tokens, on_done };
        let mut words = words.iter().map(|word| Word {
            span: [word.start as u32, word.end as u32],
            is_piece: false,
            index: 0,
        });
        let mut batch = Vec::new();
        loop {
            batch.clear();
            batch.extend(words.by_ref().take(BATCH));
            if batch.is_empty() {
                return Ok(());
            }
            self.model.sample_all(&batch, sinks, self.strength, &mut self.random, scratch)?;
        }
    }
}
