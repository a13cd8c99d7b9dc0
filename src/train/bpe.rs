//! Byte-pair encoding: join the commonest pair of neighbouring tokens, again and again.
//!
//! Recounting after each merge would take vocabulary × corpus steps. Here a merge touches only the
//! places where its pair occurs, and hashes nothing:
//!
//! - The text is held as its *seams*, the gaps between its first symbols. A seam that still parts
//!   two tokens names their pair, and the tokens' lengths lead to the seams on either side.
//! - A merge makes new pairs only with its new token. So a pair's places are all known when it is
//!   born, and from then on its count can only fall.
//! - So the queue need not be updated: a stale count is too high, and is put right at the top.

use super::{
    spelling::{BREAK, Spelling, Weights},
    steps::{Pace, Phase},
    vocabulary::Vocabulary,
};
use crate::{Result, spec::Merge};
use alloc::{collections::BinaryHeap, format, vec, vec::Vec};
use core::cmp::Reverse;
use hashbrown::HashMap;

/// A seam that is inside a token, at the edge of a word, or between tokens too long to join.
const CLOSED: u32 = u32::MAX;

/// Most pairs are too rare ever to be merged, so only those within this factor of the commonest
/// are queued, and not many more than are wanted. If they run out, the seams are searched again.
const QUEUED_RANGE: u64 = 256;

/// Seams that are scanned between two chances to pause.
const BLOCK: usize = 1 << 14;

/// Places that are fetched together.
const BATCH: usize = 64;

/// Fills `vocabulary` with merged tokens. The symbols of `spelling` are its ids so far.
///
/// A token that continues a word is spelled with `continuing_prefix`, which a merge drops.
pub(super) async fn learn(
    spelling: Spelling,
    vocabulary: &mut Vocabulary,
    continuing_prefix: &str,
    longest: u32,
    pace: &Pace,
) -> Result<Vec<Merge>> {
    let wanted = vocabulary.room();
    let mut merges = Vec::new();
    pace.report(Phase::Merging, 0.0);
    let mut merger = Merger::new(spelling, vocabulary.size(), longest, pace).await;
    while merges.len() < wanted {
        let Some(best) = merger.commonest(wanted - merges.len(), pace).await else { break };
        let Reverse((left, right)) = best.tokens;
        let ending = vocabulary.get(right).strip_prefix(continuing_prefix).unwrap_or_default();
        let token = format!("{}{ending}", vocabulary.get(left));
        // A reserved token must not come from merging. And where the first symbols are a model's own
        // tokens, a few of them may already be too long together.
        let spelled = token.strip_prefix(continuing_prefix).unwrap_or(&token);
        if vocabulary.contains(&token) || spelled.chars().nth(longest as usize).is_some() {
            merger.pairs[best.pair as usize].count = 0;
            continue;
        }
        let result = vocabulary.add(&token)?;
        merges.push(Merge { left, right, result });
        merger.merge(&best, result);
        pace.report(Phase::Merging, merges.len() as f32 / wanted as f32);
        pace.worked(4 * best.places.len() + 16).await;
    }
    Ok(merges)
}

struct Pair {
    left: u32,
    right: u32,
    count: u64,
}

/// A queued pair. The commonest goes first, and of equals that with the lowest ids.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    count: u64,
    tokens: Reverse<(u32, u32)>,
    pair: u32,
    /// In order, the seams where it once occurred.
    places: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Token {
    /// In first symbols.
    length: u32,
    /// The latest pair of this token and a new one after it, and of a new one and this.
    pairs: [u32; 2],
}

struct Merger {
    /// At `i`, the pair that meets just after symbol `i`.
    seams: Vec<u32>,
    weights: Weights,
    pairs: Vec<Pair>,
    tokens: Vec<Token>,
    longest: u32,
    /// Holds every pair whose count is at least `floor`.
    queue: BinaryHeap<Candidate>,
    floor: u64,
    /// The seams that the current merge has given a new pair, with that pair.
    changed: Vec<(u32, u32)>,
}

impl Merger {
    async fn new(spelling: Spelling, vocab_size: usize, longest: u32, pace: &Pace) -> Self {
        let mut merger = Self {
            seams: spelling.symbols,
            weights: spelling.weights,
            pairs: Vec::new(),
            tokens: vec![Token { length: 1, pairs: [CLOSED; 2] }; vocab_size],
            longest,
            queue: BinaryHeap::new(),
            floor: u64::MAX,
            changed: Vec::new(),
        };
        let mut known = HashMap::new();
        // The last symbol is a break, which already reads as a closed seam.
        let end = merger.seams.len() - 1;
        for start in (0..end).step_by(BLOCK) {
            (start..end.min(start + BLOCK)).for_each(|at| merger.open_seam(at, &mut known));
            pace.worked(BLOCK).await;
        }
        merger
    }

    /// Replaces the symbol at `at` with the pair that it starts.
    #[inline]
    fn open_seam(&mut self, at: usize, known: &mut HashMap<u64, u32>) {
        let (left, right) = (self.seams[at], self.seams[at + 1]);
        self.seams[at] = CLOSED;
        if left != BREAK && right != BREAK && self.longest > 1 {
            let key = u64::from(left) << 32 | u64::from(right);
            let pair = *known.entry(key).or_insert_with(|| self.new_pair(left, right));
            self.pairs[pair as usize].count += self.weights.at(at);
            self.seams[at] = pair;
        }
    }

    fn new_pair(&mut self, left: u32, right: u32) -> u32 {
        self.pairs.push(Pair { left, right, count: 0 });
        self.pairs.len() as u32 - 1
    }

    /// The next pair to merge, of the `wanted` that are still to come.
    async fn commonest(&mut self, wanted: usize, pace: &Pace) -> Option<Candidate> {
        loop {
            while let Some(mut top) = self.queue.pop() {
                let count = self.pairs[top.pair as usize].count;
                if count == top.count {
                    return Some(top);
                }
                if count >= self.floor {
                    top.count = count;
                    self.queue.push(top);
                }
            }
            self.floor = self.next_floor(wanted)?;
            let mut shortlist = Shortlist::new(&self.pairs, 0, self.floor);
            for (start, seams) in (0..).step_by(BLOCK).zip(self.seams.chunks(BLOCK)) {
                (start..).zip(seams).for_each(|(at, &pair)| shortlist.note(at, pair));
                pace.worked(BLOCK).await;
            }
            shortlist.enqueue(&mut self.queue);
        }
    }

    /// The lowest count that is worth queueing, or `None` if no pair is left.
    fn next_floor(&self, wanted: usize) -> Option<u64> {
        let mut by_magnitude = [0; 64];
        let magnitudes = self.pairs.iter().filter_map(|pair| pair.count.checked_ilog2());
        magnitudes.for_each(|magnitude| by_magnitude[magnitude as usize] += 1);
        let highest = by_magnitude.iter().rposition(|&pairs| pairs > 0)?;
        let lowest = highest.saturating_sub(QUEUED_RANGE.ilog2() as usize);
        let mut queued = 0;
        let enough = (lowest..=highest).rev().find(|&magnitude| {
            queued += by_magnitude[magnitude];
            queued > wanted
        });
        Some(1 << enough.unwrap_or(lowest))
    }

    /// Turns every occurrence of `best` into `token`, from left to right.
    fn merge(&mut self, best: &Candidate, token: u32) {
        let Reverse((left, right)) = best.tokens;
        let [before, after] = [left, right].map(|id| self.tokens[id as usize].length as usize);
        self.tokens[token as usize].length = (before + after) as u32;
        let first_new = self.pairs.len() as u32;
        for places in best.places.chunks(BATCH) {
            // Sifting with no branch lets the processor fetch many far-apart seams at once.
            let (mut open, mut count) = ([0; BATCH], 0);
            for &at in places {
                open[count] = at as usize;
                count += usize::from(self.seams[at as usize] == best.pair);
            }
            for &at in &open[..count] {
                // In a run such as `aaa`, each merge takes away the next place.
                if self.seams[at] == best.pair {
                    let weight = self.weights.at(at);
                    self.seams[at] = CLOSED;
                    self.pair_anew::<0>(at - before, token, weight, first_new);
                    self.pair_anew::<1>(at + after, token, weight, first_new);
                }
            }
        }
        self.pairs[best.pair as usize].count = 0;
        let mut shortlist = Shortlist::new(&self.pairs, first_new, self.floor);
        self.changed.drain(..).for_each(|(at, pair)| shortlist.note(at, pair));
        shortlist.enqueue(&mut self.queue);
    }

    /// Updates the seam between the new `token` and its neighbour to the left (0) or right (1).
    #[inline]
    fn pair_anew<const SIDE: usize>(&mut self, at: usize, token: u32, weight: u64, first_new: u32) {
        let Some(old) = self.pairs.get_mut(self.seams[at] as usize) else { return };
        // A pair that was passed over has already been written off.
        old.count = old.count.saturating_sub(weight);
        let neighbour = [old.left, old.right][SIDE];
        let Token { length, pairs } = self.tokens[neighbour as usize];
        if length + self.tokens[token as usize].length > self.longest {
            self.seams[at] = CLOSED;
            return;
        }
        let mut pair = pairs[SIDE];
        if !(first_new..CLOSED).contains(&pair) {
            let (left, right) = [(neighbour, token), (token, neighbour)][SIDE];
            pair = self.new_pair(left, right);
            self.tokens[neighbour as usize].pairs[SIDE] = pair;
        }
        self.pairs[pair as usize].count += weight;
        self.seams[at] = pair;
        self.changed.push((at as u32, pair));
    }
}

/// Gathers the places of those pairs, from `first` on, that are common enough to queue.
struct Shortlist {
    first: u32,
    /// By pair, its index among the candidates, or one past any.
    slots: Vec<u32>,
    candidates: Vec<Candidate>,
}

impl Shortlist {
    fn new(pairs: &[Pair], first: u32, floor: u64) -> Self {
        let mut candidates = Vec::new();
        let slot = |(pair, &Pair { left, right, count }): (u32, &Pair)| {
            if count < floor {
                return u32::MAX;
            }
            let tokens = Reverse((left, right));
            let places = Vec::with_capacity(count.min(32) as usize);
            candidates.push(Candidate { count, tokens, pair, places });
            candidates.len() as u32 - 1
        };
        let slots = (first..).zip(&pairs[first as usize..]).map(slot).collect();
        Self { first, slots, candidates }
    }

    #[inline]
    fn note(&mut self, at: u32, pair: u32) {
        if let Some(&slot) = self.slots.get((pair - self.first) as usize)
            && let Some(candidate) = self.candidates.get_mut(slot as usize)
        {
            candidate.places.push(at);
        }
    }

    fn enqueue(self, queue: &mut BinaryHeap<Candidate>) {
        queue.extend(self.candidates);
    }
}
