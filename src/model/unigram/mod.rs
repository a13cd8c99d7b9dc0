//! Unigram: of all the ways to spell a word, take the one whose tokens' scores add up highest.

mod cuts;
mod n_best;
mod sample;
mod viterbi;

pub use n_best::NBest;
pub use sample::Draw;
pub use viterbi::{Scratch, Unigram};
