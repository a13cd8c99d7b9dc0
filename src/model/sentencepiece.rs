//! SentencePiece's four models, in terms of ours.

use super::{
    bpe::{Alphabet, Bpe},
    lexicon::{Lexicon, Spelling, is_matched},
    unigram::Unigram,
    unknown::{Dictionary, Unknown},
    word_level::WordLevel,
};
use crate::{
    Result, Spec,
    error::bail,
    features::FAMILIES,
    limits::MAX_ID,
    spec::{self, Algorithm, PieceKind, SentencePiece, Vocab, VocabIndex, user_defined_score},
    table::trie::Trie,
};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The user-defined pieces that are matched ahead of the model, as added tokens are.
pub fn kept_whole(spec: &Spec) -> impl Iterator<Item = (u32, &str)> {
    let kinds = match &spec.model {
        spec::Model::SentencePiece(model)
            if FAMILIES && matches!(model.algorithm, Algorithm::Bpe | Algorithm::Char) =>
        {
            &model.kinds[..]
        }
        _ => &[],
    };
    let ids = kinds.iter().zip(0..).filter(|(kind, _)| **kind == PieceKind::UserDefined);
    ids.filter_map(|(_, id)| Some((id, spec.vocab.get(id)?)))
}

/// `spec` with the pieces that its dictionary lacks after all the others, if it has a dictionary.
pub fn with_unlisted(spec: &Spec) -> Result<Option<Spec>> {
    let spec::Model::SentencePiece(model @ SentencePiece { unlisted: Some(pieces), .. }) =
        &spec.model
    else {
        return Ok(None);
    };
    let (mut vocab, mut model) = (spec.vocab.clone(), model.clone());
    for (piece, score) in pieces {
        vocab.push(piece)?;
        model.scores.push(*score);
        model.kinds.push(PieceKind::Normal);
    }
    Ok(Some(Spec::new(vocab, spec::Model::SentencePiece(model))))
}

fn unknown(model: &SentencePiece, vocab: &Vocab) -> Unknown {
    let mut unknown = Unknown::with_fallback(model.unknown(), model.byte_fallback, vocab);
    if let Some(unlisted) = &model.unlisted {
        let others = vocab.iter().filter(|&(id, _)| model.kinds[id as usize] == PieceKind::Control);
        let others = Trie::new(others.map(|(id, token)| (token.as_bytes(), id)));
        let first_unlisted = vocab.len() - unlisted.len() as u32;
        unknown.dictionary = Some(Dictionary { first_unlisted, others }.into());
    }
    unknown
}

pub fn words(model: &SentencePiece, vocab: &Vocab, lexicon: Lexicon) -> WordLevel {
    WordLevel::for_sentences(lexicon, unknown(model, vocab))
}

pub fn unigram(model: &SentencePiece, vocab: &Vocab, lexicon: &Lexicon) -> Unigram {
    let mut lowest = f32::MAX;
    let scores =
        model.scores.iter().zip(&model.kinds).zip(0..).map(|((&score, kind), id)| match kind {
            PieceKind::UserDefined => user_defined_score(vocab.get(id).unwrap_or_default()) as f32,
            PieceKind::Normal => {
                lowest = lowest.min(score);
                score
            }
            _ => score,
        });
    let scores = scores.map(f64::from).collect();
    Unigram::with_scores(lexicon, scores, lowest as f64, unknown(model, vocab), true)
}

/// The BPE model, or with no merges the character model.
#[inline(never)]
pub fn bpe(model: &SentencePiece, vocab: &Vocab, spelling: Spelling) -> Result<Bpe> {
    let kind = |id: u32| model.kinds[id as usize];
    let mut chars = vocab.single_chars();
    chars.retain(|&(id, _)| is_matched(kind(id)));
    let mut merges = Vec::new();
    if model.algorithm == Algorithm::Bpe {
        let is_unused = |&(id, piece): &(u32, &str)| {
            kind(id) == PieceKind::Unused && piece.chars().nth(1).is_some()
        };
        if let Some((id, _)) = vocab.iter().find(is_unused) {
            bail!(
                Unsupported,
                "SentencePiece BPE with unused pieces, such as id {id}, is not supported"
            )
        }
        // A character can be part of a piece without being one. It gets an id past the vocabulary.
        let (index, mut extra_ids) = (VocabIndex::new(vocab), HashMap::<u32, u32>::new());
        merges = model.merges(vocab, &mut |half| {
            index.get(vocab, half).filter(|&id| is_matched(kind(id))).or_else(|| {
                let (c, next) = (half.parse::<char>().ok()?, vocab.len() + extra_ids.len() as u32);
                Some(*extra_ids.entry(c.into()).or_insert_with(|| {
                    chars.push((next, c));
                    next
                }))
            })
        });
        if vocab.len() as usize + extra_ids.len() > MAX_ID as usize {
            bail!(LimitExceeded, "the model has more than {MAX_ID} pieces and characters");
        }
    }

    // Pieces with one score share a rank.
    let (mut ranks, mut last) = (alloc::vec![0; vocab.len() as usize], (0, u32::MAX));
    for result in merges.iter().map(|merge| merge.result as usize) {
        let score = model.scores[result].to_bits();
        last = (last.0 + u32::from(score != last.1), score);
        ranks[result] = last.0;
    }
    let alphabet = Alphabet::fusing(&chars, spelling, unknown(model, vocab));
    Bpe::ranked(alphabet, &merges, &ranks)
}
