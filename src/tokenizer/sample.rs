//! Subword regularisation: a spelling drawn at random, in place of the best.

use super::{gate::Gate, options::Sample, output::Output};
use crate::{
    Result, Spec, Words,
    error::bail,
    model::{self, Kind, Model, Sink},
    spec,
};

/// What the papers on both methods found to work best.
const USUAL_STRENGTH: f32 = 0.1;

/// Draws the tokens of one text.
pub struct Sampler<'a> {
    model: &'a Kind,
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
        Ok(Some(Self {
            model: &model.kind,
            strength,
            random: fastrand::Rng::with_seed(sample.seed),
        }))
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
        let Self { model, strength, random } = self;
        for word in words.iter() {
            let bytes = &text.as_bytes()[word.clone()];
            let sink = &mut Sink::new(bytes, word.start, out.offsets, out.tokens)?;
            sink.banned = gate.banned();
            match model {
                Kind::Bpe(bpe) => bpe.encode_with_dropout(
                    sink,
                    &mut || random.f32() < *strength,
                    &mut scratch.bpe,
                ),
                Kind::Unigram(unigram) => unigram.sample(sink, *strength, random),
                Kind::WordPiece(_) | Kind::WordLevel(_) => Ok(()),
            }?;
            out.end_word();
        }
        Ok(())
    }
}
