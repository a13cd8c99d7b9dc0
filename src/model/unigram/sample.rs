//! A spelling drawn at random, each in proportion to its probability to the power `alpha`.

use super::viterbi::Unigram;
use crate::{
    Result,
    model::sink::Sink,
    reserve::{filled, with_room},
    text::utf8::is_continuation,
};

impl Unigram {
    pub fn sample(&self, sink: &mut Sink, alpha: f32, random: &mut fastrand::Rng) -> Result<()> {
        let (word, alpha) = (sink.word, alpha as f64);
        // The log of the total weight of all the ways to spell the rest of the word from each byte.
        let mut rest = filled(f64::NEG_INFINITY, word.len() + 1)?;
        rest[word.len()] = 0.0;
        for at in (0..word.len()).rev().filter(|&at| !is_continuation(word[at])) {
            self.edges(&word[at..], sink.banned, |len, _, score| {
                rest[at] = log_add(rest[at], alpha * score + rest[at + len])
            });
        }

        let (mut path, mut at) = (with_room(word.len())?, 0);
        while at < word.len() {
            let (mut left, mut chosen) = (random.f64(), (0, 0));
            self.edges(&word[at..], sink.banned, |len, id, score| {
                if left >= 0.0 || chosen.1 == 0 {
                    chosen = (id, len);
                    left -= exp(alpha * score + rest[at + len] - rest[at]);
                }
            });
            at += chosen.1;
            path.push((chosen.0, at as u32));
        }
        self.emit(&path, sink)
    }
}

/// `ln(e^a + e^b)`, without overflow.
fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + libm::logf(1.0 + exp(-(a - b).abs()) as f32) as f64
}

/// Single precision is plenty for a chance, and half the code.
fn exp(x: f64) -> f64 {
    libm::expf(x as f32) as f64
}
