//! A text's most probable spellings under a Unigram model.

use super::{
    options::TextOptions,
    pipeline::Wanted,
    tables::{Scratch, Tables},
};
use crate::{
    Result, Tokens,
    error::bail,
    model::{Kind, NBest},
};
use alloc::vec::Vec;

/// The most spellings that one call gives, as in SentencePiece.
const MAX_N_BEST: usize = 1024;

/// The most that their number times the bytes of the text may be.
const MAX_N_BEST_WORK: usize = 1 << 24;

pub fn n_best(
    tables: &Tables,
    text: &str,
    n: usize,
    scratch: &mut Scratch,
) -> Result<Vec<(Vec<u32>, f64)>> {
    let Kind::Unigram(model) = &tables.model.kind else {
        bail!(InvalidArgument, "only a Unigram tokenizer ranks spellings; BPE can be sampled");
    };
    if !(1..=MAX_N_BEST).contains(&n) {
        bail!(InvalidArgument, "the number of spellings must be from 1 to {MAX_N_BEST}");
    }
    let most = MAX_N_BEST_WORK / n;
    if text.len() > most {
        bail!(LimitExceeded, "for {n} spellings the text may have at most {most} bytes");
    }
    let (mut best, mut added) = (NBest::new(n), Tokens::default());
    let (gate, scratch) = (tables.gate(&TextOptions::default()), &mut scratch.pipeline);
    tables.pipeline.run(
        text,
        &gate,
        Wanted::default(),
        &mut added,
        scratch,
        &mut |text, words, out| {
            out.tokens.ids.drain(..).for_each(|id| best.push_token(id));
            words.iter().try_for_each(|word| best.push_word(model, text[word].as_bytes()))
        },
    )?;
    added.ids.into_iter().for_each(|id| best.push_token(id));
    Ok(best.finish())
}
