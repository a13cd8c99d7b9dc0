//! Scores for pieces that were learned by merging, in the models that have no list of merges.

use super::model::{describe_next, kind, lowest_score, score};
use crate::{
    Spec,
    spec::{PieceKind, VocabIndex},
    train::{steps::Pace, unigram::rounded},
};
use alloc::{vec, vec::Vec};

/// SentencePiece's BPE merges by score, so each new piece, from id `first` on, scores below all
/// before it.
pub(super) fn rank_last(spec: &mut Spec, first: u32) {
    let mut score = lowest_score(spec) as f32;
    for _ in first..spec.vocab.len() {
        // Far from 0, an `f32` cannot take a step of 1.
        score = (score - 1.0).min(score.next_down());
        describe_next(&mut spec.model, PieceKind::Normal, score.into());
    }
}

/// Gives each new Unigram piece, from id `first` on, a score a little above that of the best way to
/// spell it without it.
///
/// So every piece is the best spelling of its own text, and other text is spelled as it was. The
/// commoner pieces get the greater lead, which settles ties between them.
pub(super) async fn outscore_parts(spec: &mut Spec, first: u32, pace: &Pace) {
    let (vocab, index) = (&spec.vocab, VocabIndex::new(&spec.vocab));
    let count = vocab.len() - first;
    let mut scores = vec![f64::NEG_INFINITY; count as usize];
    let mut shortest_first: Vec<(u32, &str)> =
        vocab.iter().filter(|&(id, _)| id >= first).collect();
    shortest_first.sort_by_key(|(_, piece)| piece.len());
    for (id, piece) in shortest_first {
        let score_of = |part: &str| match index.get(vocab, part)? {
            id if id >= first => Some(scores[(id - first) as usize]),
            id => score(&spec.model, id).filter(|_| kind(spec, id) == PieceKind::Normal),
        };
        // Viterbi: by offset, the best score of the rest of the piece.
        let mut best = vec![f64::NEG_INFINITY; piece.len() + 1];
        best[piece.len()] = 0.0;
        for (start, _) in piece.char_indices().rev() {
            let ends = (start + 1..=piece.len()).filter(|&end| piece.is_char_boundary(end));
            let ways = ends.filter_map(|end| Some(score_of(&piece[start..end])? + best[end]));
            best[start] = ways.fold(f64::NEG_INFINITY, f64::max);
        }
        let lead = 1.0 - 0.75 * f64::from(id - first) / f64::from(count);
        scores[(id - first) as usize] = rounded(best[0] + lead);
        pace.worked(piece.len() * piece.len()).await;
    }
    scores.into_iter().for_each(|score| describe_next(&mut spec.model, PieceKind::Normal, score));
}
