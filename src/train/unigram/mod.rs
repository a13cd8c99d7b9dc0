//! The unigram language model (Kudo, 2018), in which a text's probability is that of its pieces
//! multiplied together.
//!
//! Where BPE builds a vocabulary up, this cuts one down: start from every substring that repeats,
//! then in turn estimate the pieces' probabilities and drop those that would be missed least.

mod lattice;
mod seeds;

use super::{
    counts::WordCounts,
    spelling::{BREAK, CharArray, Spelling},
    steps::{Pace, Phase},
};
use alloc::{string::String, vec::Vec};
use lattice::{Lattice, MAX_WORD_CHARS, Piece};

/// The most seeds that are estimated, as in SentencePiece.
const MAX_SEEDS: usize = 1_000_000;

/// The share of the pieces that survives a round.
const SURVIVORS: f64 = 0.75;

/// Scores are multiples of one over this, so that sums of them are exact in an `f32`. Then
/// sentencepiece, which adds in `f32`, and tokenizers, which adds in `f64`, choose alike.
const SCORE_STEPS: f64 = 256.0;

/// A log probability as it is stored.
pub(super) fn rounded(score: f64) -> f64 {
    libm::floor(score * SCORE_STEPS) / SCORE_STEPS
}

/// Learns up to `size` pieces with their log probabilities, the likeliest first. Each character of
/// `alphabet` is one of them.
pub(super) async fn learn(
    words: WordCounts,
    alphabet: &[char],
    size: usize,
    longest: u32,
    pace: &Pace,
) -> Vec<(String, f64)> {
    let mut indexes = CharArray::new(BREAK);
    (0..).zip(alphabet).for_each(|(index, &c)| *indexes.entry(c) = index);
    let spell = |word: &str, symbols: &mut Vec<u32>| {
        for (at, c) in word.chars().enumerate() {
            if at > 0 && at % MAX_WORD_CHARS == 0 {
                symbols.push(BREAK);
            }
            symbols.push(indexes.get(c));
        }
    };
    let spelling = Spelling::new(words, pace, spell).await;
    let pieces = prune(spelling, alphabet.len(), size, longest, pace).await;
    let text =
        |piece: &Piece| piece.symbols.iter().map(|&index| alphabet[index as usize]).collect();
    pieces.iter().map(|piece| (text(piece), piece.log_probability)).collect()
}

async fn prune(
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
