//! Every way to spell every word with the current pieces.
//!
//! The pieces that start at one place are all prefixes of the longest. So each place names only
//! that one, each piece names its own longest prefix, and no string is ever looked up.

use crate::train::{
    spelling::{BREAK, Spelling, Weights},
    steps::Pace,
};
use alloc::{vec, vec::Vec};

/// No piece. A break reads as this too.
const NONE: u32 = BREAK;

/// Longer words are cut, so that probabilities can be multiplied with no logarithms: a word is at
/// least as likely as its characters one by one, 1e-576, and sums start from [`CERTAIN`].
pub(super) const MAX_WORD_CHARS: usize = 64;
const MIN_PROBABILITY: f64 = 1e-9;
const CERTAIN: f64 = 1e288;

/// A learned piece.
pub(super) struct Piece {
    pub symbols: Vec<u32>,
    pub log_probability: f64,
}

/// A piece, while it is being estimated.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// A place where it occurs. A piece of one symbol needs none: its index is that symbol.
    start: u32,
    pub length: u32,
    /// The longest piece that it starts with, which has a lower index.
    prefix: u32,
    probability: f64,
    /// How often it is expected to be used.
    pub count: f64,
}

impl Node {
    pub fn new(start: u32, length: u32, prefix: u32, count: f64) -> Self {
        Self { start, length, prefix, probability: 0.0, count }
    }
}

pub(super) struct Lattice {
    pub text: Vec<u32>,
    pub weights: Weights,
    /// By place, the longest piece that starts there.
    pub longest: Vec<u32>,
    /// The alphabet comes first, and is never dropped.
    pub pieces: Vec<Node>,
    alphabet: usize,
}

impl Lattice {
    /// A lattice of the alphabet alone.
    pub fn new(Spelling { symbols, weights }: Spelling, alphabet: usize) -> Self {
        let pieces = vec![Node::new(0, 1, NONE, 0.0); alphabet];
        Self { longest: symbols.clone(), text: symbols, weights, pieces, alphabet }
    }

    /// The pieces that start at `place`, the longest first.
    #[inline]
    fn starting_at(&self, place: usize) -> impl Iterator<Item = &Node> {
        let first = self.pieces.get(self.longest[place] as usize);
        core::iter::successors(first, |piece| self.pieces.get(piece.prefix as usize))
    }

    /// One round of expectation–maximisation: probabilities from counts, then counts from those.
    pub async fn estimate(&mut self, pace: &Pace) {
        self.maximize();
        self.pieces.iter_mut().for_each(|piece| piece.count = 0.0);
        let mut start = 0;
        while let Some(length) = self.longest[start..].iter().position(|&piece| piece == NONE) {
            if length > 0 {
                self.expect(start, length);
            }
            start += length + 1;
            pace.worked(2 * length).await;
        }
    }

    fn maximize(&mut self) {
        // Close to the exp(digamma(count)) of variational Bayes, which starves rare pieces.
        let discounted = |count: f64| if count > 1.0 { count - 0.5 } else { count * count / 2.0 };
        let total = self.pieces.iter().map(|piece| piece.count).sum::<f64>().max(1.0);
        for piece in &mut self.pieces {
            piece.probability = (discounted(piece.count) / total).max(MIN_PROBABILITY);
        }
    }

    /// Shares a word's count among its spellings, by the forward–backward algorithm.
    fn expect(&mut self, start: usize, length: usize) {
        // By offset, the probability of the rest of the word, over all its spellings.
        let mut rest = [CERTAIN; MAX_WORD_CHARS + 1];
        for at in (0..length).rev() {
            let through = |piece: &Node| piece.probability * rest[at + piece.length as usize];
            rest[at] = self.starting_at(start + at).map(through).sum();
        }
        // By offset, how many of the word's occurrences have a piece that starts there.
        let mut arrivals = [0.0; MAX_WORD_CHARS + 1];
        arrivals[0] = self.weights.at(start) as f64;
        for at in 0..length {
            let scale = arrivals[at] / rest[at];
            let mut next = self.longest[start + at];
            while let Some(piece) = self.pieces.get_mut(next as usize) {
                let end = at + piece.length as usize;
                let uses = piece.probability * rest[end] * scale;
                piece.count += uses;
                arrivals[end] += uses;
                next = piece.prefix;
            }
        }
    }

    /// By piece, how many more tokens the corpus would take without it.
    pub async fn losses(&mut self, pace: &Pace) -> Vec<f64> {
        self.maximize();
        let mut losses = vec![0.0; self.alphabet];
        for piece in &self.pieces[self.alphabet..] {
            losses.push(piece.count * f64::from(self.tokens_without(piece) - 1));
            pace.worked(4 * piece.length as usize).await;
        }
        losses
    }

    /// The number of tokens in the likeliest way to spell `whole` with other pieces.
    fn tokens_without(&self, whole: &Node) -> u32 {
        let length = whole.length as usize;
        let mut best = [(0.0, 0); MAX_WORD_CHARS + 1];
        best[length].0 = CERTAIN;
        for at in (0..length).rev() {
            for piece in self.starting_at(whole.start as usize + at) {
                let end = at + piece.length as usize;
                if end <= length && piece.length < whole.length {
                    let probability = piece.probability * best[end].0;
                    if probability > best[at].0 {
                        best[at] = (probability, best[end].1 + 1);
                    }
                }
            }
        }
        best[0].1
    }

    /// Drops all but `size` pieces: the alphabet, and those with the highest `worth`.
    pub async fn keep_best(&mut self, size: usize, worth: Vec<f64>, pace: &Pace) {
        if self.pieces.len() <= size {
            return;
        }
        let mut ranking: Vec<usize> = (self.alphabet..self.pieces.len()).collect();
        let by_worth = |&a: &usize, &b: &usize| worth[b].total_cmp(&worth[a]).then(a.cmp(&b));
        ranking.select_nth_unstable_by(size - self.alphabet, by_worth);
        let mut dropped = vec![false; self.pieces.len()];
        ranking[size - self.alphabet..].iter().for_each(|&piece| dropped[piece] = true);

        // By old index, the new one: that of the longest surviving prefix, for a dropped piece.
        let mut heirs: Vec<u32> = Vec::with_capacity(self.pieces.len());
        let heir = |heirs: &[u32], piece: u32| heirs.get(piece as usize).copied().unwrap_or(NONE);
        let mut kept = 0;
        self.pieces.retain_mut(|piece| {
            let keep = !dropped[heirs.len()];
            piece.prefix = heir(&heirs, piece.prefix);
            heirs.push(if keep { kept } else { piece.prefix });
            kept += u32::from(keep);
            keep
        });
        for places in self.longest.chunks_mut(1 << 14) {
            places.iter_mut().for_each(|piece| *piece = heir(&heirs, *piece));
            pace.worked(places.len()).await;
        }
    }

    /// The pieces, the likeliest first.
    pub fn into_pieces(mut self) -> Vec<Piece> {
        // A piece that the corpus never needs must still be within reach of other text.
        let count = |piece: &Node| piece.count.max(0.5);
        let total: f64 = self.pieces.iter().map(count).sum();
        let finish = |(index, piece): (u32, Node)| Piece {
            symbols: match piece.length {
                1 => vec![index],
                _ => self.text[piece.start as usize..][..piece.length as usize].to_vec(),
            },
            log_probability: libm::log(count(&piece) / total),
        };
        let mut pieces: Vec<Piece> = (0..).zip(self.pieces.drain(..)).map(finish).collect();
        pieces.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        pieces
    }
}
