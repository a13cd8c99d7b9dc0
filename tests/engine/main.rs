//! Holds the fast engine to plain, obvious versions of its algorithms, on seeded random input.

mod batches;
mod bpe;
mod controls;
mod greedy_and_unigram;
mod support;
mod threads;
