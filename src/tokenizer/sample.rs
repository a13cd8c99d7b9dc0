//! Subword regularisation: spellings other than the best.

use super::{Sample, TextOptions, Tokenizer};
use crate::{
    Result, Tokens,
    error::bail,
    model::{Kind, NBest, Sink},
    spec,
};
use alloc::vec::Vec;

/// What the papers on both methods found to work best.
const USUAL_STRENGTH: f32 = 0.1;

/// The most spellings that [`Tokenizer::n_best`] gives, as in SentencePiece.
const MAX_N_BEST: usize = 1024;

/// The most that their number times the bytes of the text may be.
const MAX_N_BEST_WORK: usize = 1 << 24;

impl Tokenizer {
    pub(super) fn sample_into(
        &self,
        text: &str,
        sample: Sample,
        options: &TextOptions,
        tokens: &mut Tokens,
    ) -> Result<()> {
        let stored_dropout =
            if let spec::Model::Bpe(model) = &self.spec.model { model.dropout } else { None };
        let model = &mut self.encoder.borrow_mut().model.kind;
        let strength = match (&model, sample.alpha, sample.dropout) {
            (Kind::Bpe(_), None, dropout) => dropout.or(stored_dropout).unwrap_or(USUAL_STRENGTH),
            (Kind::Unigram(_), alpha, None) => alpha.unwrap_or(USUAL_STRENGTH),
            (Kind::Bpe(_), ..) => bail!(
                InvalidArgument,
                "this is a BPE tokenizer, which is sampled by `dropout`, not `alpha`"
            ),
            (Kind::Unigram(_), ..) => bail!(
                InvalidArgument,
                "this is a Unigram tokenizer, which is sampled by `alpha`, not `dropout`"
            ),
            _ => bail!(
                InvalidArgument,
                "only BPE and Unigram tokenizers can be sampled; this one has one spelling for each word"
            ),
        };
        match model {
            Kind::Bpe(_) if !(0.0..=1.0).contains(&strength) => {
                bail!(InvalidArgument, "`dropout` must be from 0 to 1")
            }
            _ if !(0.0..f32::INFINITY).contains(&strength) => {
                bail!(InvalidArgument, "`alpha` must be 0 or more")
            }
            _ => {}
        }

        let mut random = fastrand::Rng::with_seed(sample.seed);
        self.pipeline.borrow_mut().run(text, options, tokens, &mut |text, words, out| {
            for word in words.iter() {
                let mut sink =
                    Sink::new(text[word.clone()].as_bytes(), word.start, out.offsets, out.tokens);
                match model {
                    Kind::Bpe(bpe) => bpe.sample(&mut sink, strength, &mut random),
                    Kind::Unigram(unigram) => unigram.sample(&mut sink, strength, &mut random),
                    _ => Ok(()),
                }?;
                out.end_word();
            }
            Ok(())
        })
    }

    /// The `n` most probable spellings of `text` under a Unigram model, the best first, each with
    /// its log probability. There is no template.
    pub fn n_best(&self, text: &str, n: usize) -> Result<Vec<(Vec<u32>, f64)>> {
        let Kind::Unigram(model) = &self.encoder.borrow().model.kind else {
            bail!(
                InvalidArgument,
                "only a Unigram tokenizer ranks spellings; for BPE, use `sample`"
            );
        };
        if !(1..=MAX_N_BEST).contains(&n) {
            bail!(InvalidArgument, "the number of spellings must be from 1 to {MAX_N_BEST}");
        }
        if text.len() > MAX_N_BEST_WORK / n {
            bail!(
                LimitExceeded,
                "for {n} spellings the text may have at most {} bytes",
                MAX_N_BEST_WORK / n
            );
        }
        let (mut best, mut added) = (NBest::new(n), Tokens::default());
        self.pipeline.borrow_mut().run(
            text,
            &TextOptions::default(),
            &mut added,
            &mut |text, words, out| {
                out.tokens.ids.drain(..).for_each(|id| best.push_token(id));
                words.iter().try_for_each(|word| best.push_word(model, text[word].as_bytes()))
            },
        )?;
        added.ids.into_iter().for_each(|id| best.push_token(id));
        Ok(best.finish())
    }
}
