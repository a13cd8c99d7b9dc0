//! The merges that a SentencePiece BPE model implies.

use super::{
    model::{Merge, PieceKind, SentencePiece},
    vocab::Vocab,
};
use alloc::vec::Vec;

impl SentencePiece {
    /// SentencePiece lists no merges: any two neighbours that spell a piece join, the best score
    /// first. So each cut of a piece is a merge, if `id_of` knows both halves.
    #[inline(never)]
    pub(crate) fn merges(
        &self,
        vocab: &Vocab,
        id_of: &mut dyn FnMut(&str) -> Option<u32>,
    ) -> Vec<Merge> {
        // `descending(score) << 32 | id`
        let mut by_score: Vec<u64> = Vec::new();
        for ((&score, &kind), id) in self.scores.iter().zip(&self.kinds).zip(0..) {
            if kind == PieceKind::Normal {
                by_score.push((descending(score) as u64) << 32 | id);
            }
        }
        by_score.sort_unstable();

        let (mut merges, mut tied, mut by_cut) = (Vec::new(), Vec::new(), Vec::<u64>::new());
        for pieces in by_score.chunk_by(|a, b| a >> 32 == b >> 32) {
            for result in pieces.iter().map(|&entry| entry as u32) {
                let piece = vocab.get(result).unwrap_or_default();
                for (cut, _) in piece.char_indices().skip(1) {
                    if let Some(left) = id_of(&piece[..cut])
                        && let Some(right) = id_of(&piece[cut..])
                    {
                        by_cut.push((cut as u64) << 32 | tied.len() as u64);
                        tied.push(Merge { left, right, result });
                    }
                }
            }
            // Of equal scores the leftmost goes first, so a run of spaces grows from its start.
            // A list without ties comes nearest to that with the longest left halves first.
            by_cut.sort_unstable();
            merges.extend(by_cut.drain(..).rev().map(|entry| tied[entry as u32 as usize]));
            tied.clear();
        }
        merges
    }
}

/// A key that sorts the highest score first: 1.0, 0.0, -1.0, -2.0.
fn descending(score: f32) -> u32 {
    let bits = score.to_bits();
    if score.is_sign_negative() { bits } else { !bits & u32::MAX >> 1 }
}
