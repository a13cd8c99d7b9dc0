//! Unigram: of all the ways to spell a word, take the one whose tokens' scores add up highest.

mod cuts;
mod n_best;
mod sample;
mod sentences;
mod viterbi;

use super::sink::Sink;
use crate::{Result, table::key::KEY_BYTES};
use sample::Draw;
use sentences::Memo;
use viterbi::{Lattice, Viterbi, ViterbiInF32};

pub use n_best::NBest;
pub use viterbi::Unigram;

#[derive(Default)]
pub struct Scratch {
    lattice: Lattice,
    memo: Memo,
}

impl Unigram {
    /// Encodes a word, or a part of one given the score of the parts before it. Gives the score
    /// after it.
    pub fn encode_from(
        &self,
        score: f64,
        sink: &mut Sink,
        Scratch { lattice, memo }: &mut Scratch,
    ) -> Result<f64> {
        let &mut Sink { word, banned, .. } = sink;
        lattice.path.clear();
        let score = if !self.sums_in_f32 {
            self.walk(word, 0..word.len(), banned, score, &mut Viterbi, lattice)?
        } else if self.parts_at_spaces && word.len() > 2 * KEY_BYTES && banned.is_empty() {
            memo.walk(self, word, score, lattice)?
        } else {
            self.walk(word, 0..word.len(), banned, score, &mut ViterbiInF32::default(), lattice)?
        };
        self.emit(&lattice.path, sink).map(|()| score)
    }

    /// Draws a spelling, each in proportion to its probability to the power `alpha`.
    pub fn sample(
        &self,
        alpha: f32,
        random: &mut fastrand::Rng,
        sink: &mut Sink,
        Scratch { lattice, .. }: &mut Scratch,
    ) -> Result<()> {
        let draw = &mut Draw { alpha: alpha.into(), random };
        lattice.path.clear();
        self.walk(sink.word, 0..sink.word.len(), sink.banned, 0.0, draw, lattice)?;
        self.emit(&lattice.path, sink)
    }
}
