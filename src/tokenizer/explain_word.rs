//! The choices that a model makes within one word, and within one token.

use super::tables::{Scratch, Tables};
use crate::{
    MergeStep, Result,
    error::bail,
    model::{Kind, NBest},
    spec,
};
use alloc::{string::String, vec::Vec};

/// It is for people, and real words have a few dozen.
const MAX_WORD_BYTES: usize = 1 << 16;

const SEGMENTATIONS: usize = 5;

/// How a model cuts a word.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WordExplanation {
    /// By merges, which each token lists.
    Bpe,
    /// At each step, the rest of the word, and the ids of the tokens that start it, shortest first.
    /// It takes the last, and with none the word is unknown. One that is too long has no steps.
    WordPiece(Vec<(String, Vec<u32>)>),
    /// The most probable cuts, the best first: each token's id, and its log probability.
    Unigram(Vec<Vec<(u32, f64)>>),
    /// Not at all.
    WordLevel,
}

pub fn explain_word(tables: &Tables, word: &str) -> Result<WordExplanation> {
    if word.len() > MAX_WORD_BYTES {
        bail!(LimitExceeded, "a word to explain has at most {MAX_WORD_BYTES} bytes");
    }
    let text = text_of(tables, word);
    Ok(match &tables.model.kind {
        Kind::Bpe(_) => WordExplanation::Bpe,
        Kind::WordLevel(_) => WordExplanation::WordLevel,
        Kind::WordPiece(model) => {
            let with_rest = |(at, ids)| (String::from_utf8_lossy(&text[at..]).into_owned(), ids);
            WordExplanation::WordPiece(model.matches(&text).into_iter().map(with_rest).collect())
        }
        Kind::Unigram(model) => {
            let mut best = NBest::new(SEGMENTATIONS);
            best.push_word(model, &text)?;
            // The tokens that stand in for unknown text have no scores of their own.
            let is_scored = |id| !model.unknown().stands_in(id);
            let mut cuts = Vec::new();
            for (ids, _) in best.finish() {
                if !ids.is_empty() && ids.iter().all(|&id| is_scored(id)) {
                    cuts.push(ids.iter().map(|&id| (id, model.score(id))).collect());
                }
            }
            WordExplanation::Unigram(cuts)
        }
    })
}

pub fn merges_of(tables: &Tables, id: u32, scratch: &mut Scratch) -> Result<Vec<MergeStep>> {
    let (Kind::Bpe(bpe), Some(token)) = (&tables.model.kind, tables.spec.vocab.get(id)) else {
        return Ok(Vec::new());
    };
    let (prefix, suffix) = match &tables.spec.model {
        spec::Model::Bpe(model) => (&*model.continuing_prefix, &*model.end_suffix),
        _ => ("", ""),
    };
    // Affixes say where in a word a token stands. A NUL, which merges with nothing, puts it there.
    let continuing = token.strip_prefix(prefix).filter(|_| !prefix.is_empty());
    let token = continuing.unwrap_or(token);
    let ending = token.strip_suffix(suffix);
    let mut word = text_of(tables, ending.unwrap_or(token));
    if continuing.is_some() {
        word.insert(0, 0);
    }
    if ending.is_none() {
        word.push(0);
    }
    let traced = bpe.trace(&word, &mut scratch.encoder.model.bpe)?;
    Ok(traced.into_iter().find(|(built, _)| *built == id).unwrap_or_default().1)
}

fn text_of(tables: &Tables, spelled: &str) -> Vec<u8> {
    let mut text = Vec::new();
    tables.pipeline.spelling.push_text(spelled, &mut text);
    text
}
