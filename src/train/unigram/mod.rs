//! The unigram language model (Kudo, 2018), in which a text's probability is that of its pieces
//! multiplied together.
//!
//! Where BPE builds a vocabulary up, this cuts one down: start from every substring that repeats,
//! then in turn estimate the pieces' probabilities and drop those that would be missed least.

mod lattice;
mod seeds;

use super::{
    spelling::Spelling,
    steps::{Pace, Phase},
};
use alloc::vec::Vec;
use lattice::Lattice;

pub(super) use lattice::MAX_WORD_CHARS;

/// The most seeds that are estimated, as in SentencePiece.
const MAX_SEEDS: usize = 1_000_000;

/// The share of the pieces that survives a round.
const SURVIVORS: f64 = 0.75;

/// A learned piece.
pub(super) struct Piece {
    pub symbols: Vec<u32>,
    pub log_probability: f64,
}

/// Learns up to `size` pieces, the likeliest first. Each symbol below `alphabet` is one of them.
pub(super) async fn learn(
    spelling: Spelling,
    alphabet: usize,
    size: usize,
    longest: u32,
    pace: &Pace,
) -> Vec<Piece> {
    let mut lattice = seeds::find(spelling, alphabet, longest, pace).await;
    let coverage = lattice.pieces.iter().map(|piece| piece.count * f64::from(piece.length));
    lattice.keep_best(MAX_SEEDS.max(size), coverage.collect(), pace).await;

    let excess = |lattice: &Lattice| libm::log(lattice.pieces.len() as f64 / size as f64);
    let first_excess = excess(&lattice);
    pace.report(Phase::Pruning, 0.0);
    loop {
        lattice.estimate(pace).await;
        lattice.estimate(pace).await;
        if lattice.pieces.len() <= size {
            break;
        }
        let used = lattice.pieces.iter().filter(|piece| piece.count >= 0.5).count();
        let survivors = size.max((used as f64 * SURVIVORS) as usize);
        let losses = lattice.losses(pace).await;
        lattice.keep_best(survivors, losses, pace).await;
        pace.report(Phase::Pruning, (1.0 - excess(&lattice) / first_excess) as f32);
    }
    lattice.into_pieces()
}
