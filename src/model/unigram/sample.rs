//! A spelling drawn at random, each in proportion to its probability to the power `alpha`.

use super::viterbi::{Best, Rule};

/// Where Viterbi keeps the best way to each byte, this adds up the weights of all the ways, and
/// keeps one of them in proportion to its weight.
pub struct Draw<'a> {
    pub alpha: f64,
    pub random: &'a mut fastrand::Rng,
}

impl Rule for Draw<'_> {
    fn extend(&self, so_far: f64, score: f64) -> f64 {
        so_far + self.alpha * score
    }

    #[inline]
    fn offer(&mut self, kept: &mut Best, new: Best) {
        if kept.len == 0 {
            *kept = new;
            return;
        }
        // The scores are logarithms. Single precision is plenty for a chance, and half the code.
        let lesser = libm::expf(-(new.score - kept.score).abs() as f32);
        let sum = new.score.max(kept.score) + libm::logf(1.0 + lesser) as f64;
        let keeps_greater = self.random.f32() * (1.0 + lesser) < 1.0;
        if keeps_greater == (new.score > kept.score) {
            *kept = new;
        }
        kept.score = sum;
    }
}
