//! Joins the neighbours with the lowest rank, the leftmost first, until no pair merges.

use super::pairs::{Merged, NEVER, Pairs, UNMERGED};
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;
use wide::u32x4;

/// The most symbols that [`merge_short`] takes: a position fits in the six bits below a rank.
pub const SHORT: usize = 64;

/// Symbols merged at a time in a huge word, so that the heap stays in the processor's cache.
const WINDOW: usize = 2048;

/// A token in the making. It starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub id: u32,
    pub end: u32,
}

/// For short words, looking at every pair again is quicker than keeping a heap.
///
/// `first_pair(i)` is the merge of symbols `i` and `i + 1`, which a caller may know a quick way to.
#[inline]
pub fn merge_short(
    symbols: &mut Vec<Symbol>,
    pairs: &Pairs,
    first_pair: impl Fn(usize, &[Symbol]) -> Merged,
) {
    let count = symbols.len();
    // By the left symbol of each pair: its rank and position as one key, and what it becomes.
    let mut keys = [u32x4::splat(u32::MAX); SHORT / 4];
    let mut results = [0; SHORT];
    let set =
        |keys: &mut [u32x4; SHORT / 4], at: usize, merged: Merged, results: &mut [u32; SHORT]| {
            bytemuck::cast_mut::<_, [u32; SHORT]>(keys)[at % SHORT] = merged.rank << 6 | at as u32;
            results[at % SHORT] = merged.id;
        };
    for at in 0..count - 1 {
        set(&mut keys, at, first_pair(at, symbols), &mut results);
    }
    let mut alive = u64::MAX >> (SHORT - count);
    loop {
        let lowest = keys[..count.div_ceil(4)].iter().fold(keys[0], |a, &b| a.min(b)).reduce_min();
        if lowest >> 6 == NEVER {
            break;
        }
        let at = lowest as usize % SHORT;
        let later = alive & (!1 << at);
        let (absorbed, later) = (later.trailing_zeros() as usize, later & (later - 1));
        alive &= !(1 << absorbed);
        let id = results[at];
        symbols[at] = Symbol { id, end: symbols[absorbed].end };
        set(&mut keys, absorbed, UNMERGED, &mut results);

        let next = symbols.get(later.trailing_zeros() as usize);
        set(&mut keys, at, next.map_or(UNMERGED, |next| pairs.get(id, next.id)), &mut results);
        if let Some(before) = (alive & !(!0 << at)).checked_ilog2() {
            set(
                &mut keys,
                before as usize,
                pairs.get(symbols[before as usize].id, id),
                &mut results,
            );
        }
    }
    let mut kept = 0;
    while alive != 0 {
        symbols[kept] = symbols[alive.trailing_zeros() as usize];
        alive &= alive - 1;
        kept += 1;
    }
    symbols.truncate(kept);
}

/// A merge that is about to be made.
pub struct Candidate {
    pub left: u32,
    pub right: u32,
    pub merged: Merged,
    /// Where the left symbol ends.
    pub seam: u32,
}

/// Merges any number of symbols in O(n log n), with a heap over a linked list.
#[derive(Default)]
pub struct HeapMerger {
    nodes: Vec<Node>,
    /// A rank above a position. Entries go stale, and are checked when they come up.
    heap: BinaryHeap<Reverse<u64>>,
    passed_over: Vec<Reverse<u64>>,
}

#[derive(Clone, Copy)]
struct Node {
    symbol: Symbol,
    before: u32,
    after: u32,
    /// With the node after it.
    merged: Merged,
}

impl HeapMerger {
    /// Appends the tokens of `symbols` to `tokens`. A merge that `accept` turns down comes up
    /// again after the next one that is made, which is BPE dropout.
    pub fn merge(
        &mut self,
        symbols: &[Symbol],
        pairs: &Pairs,
        accept: &mut dyn FnMut(Candidate) -> bool,
        tokens: &mut Vec<Symbol>,
    ) {
        self.nodes.clear();
        self.passed_over.clear();
        self.nodes.extend(symbols.iter().zip(0_u32..).map(|(&symbol, at)| Node {
            symbol,
            before: at.wrapping_sub(1),
            after: at + 1,
            merged: UNMERGED,
        }));
        (0..symbols.len() as u32).for_each(|at| self.look_up(at, pairs));

        while let Some(Reverse(key)) = self.heap.pop() {
            let (rank, at) = ((key >> 32) as u32, key as u32);
            let left = self.nodes[at as usize];
            if left.merged.rank != rank {
                continue;
            }
            let right = self.nodes[left.after as usize];
            let (merged, seam) = (left.merged, left.symbol.end);
            if !accept(Candidate { left: left.symbol.id, right: right.symbol.id, merged, seam }) {
                self.passed_over.push(Reverse(key));
                continue;
            }
            while let Some(key) = self.passed_over.pop() {
                self.heap.push(key);
            }
            self.nodes[left.after as usize].merged.rank = NEVER;
            self.nodes[at as usize].symbol = Symbol { id: merged.id, end: right.symbol.end };
            self.nodes[at as usize].after = right.after;
            if let Some(next) = self.nodes.get_mut(right.after as usize) {
                next.before = at;
            }
            self.look_up(at, pairs);
            self.look_up(left.before, pairs);
        }

        let chain =
            core::iter::successors(self.nodes.first(), |node| self.nodes.get(node.after as usize));
        tokens.extend(chain.map(|node| node.symbol));
    }

    fn look_up(&mut self, at: u32, pairs: &Pairs) {
        let Some(node) = self.nodes.get(at as usize) else { return };
        let next = self.nodes.get(node.after as usize);
        let merged = next.map_or(UNMERGED, |next| pairs.get(node.symbol.id, next.symbol.id));
        self.nodes[at as usize].merged = merged;
        if merged.rank != NEVER {
            self.heap.push(Reverse((merged.rank as u64) << 32 | at as u64));
        }
    }

    /// Merges a window at a time, in linear time.
    ///
    /// A row of tokens is the right one exactly if each two neighbours, encoded alone, stay those
    /// two. So windows can be stitched where they share a token: each starts with a token that the
    /// one before found well inside itself. If it does not find that token again, the windows were
    /// too small, and it all starts over with larger ones.
    pub fn merge_in_windows(
        &mut self,
        symbols: &[Symbol],
        pairs: &Pairs,
        tokens: &mut Vec<Symbol>,
    ) {
        let (mut window, mut from, mut shared) = (WINDOW, 0, None);
        tokens.clear();
        loop {
            let (mark, to) = (tokens.len(), symbols.len().min(from + window));
            self.merge(&symbols[from..to], pairs, &mut |_| true, tokens);
            let is_stitched = shared.is_none_or(|shared| tokens[mark] == shared);
            if is_stitched && to == symbols.len() {
                return;
            }
            let inside = symbols[from + (to - from) * 3 / 4].end;
            let kept = tokens.partition_point(|token| token.end <= inside);
            if is_stitched && kept > mark + 1 {
                shared = Some(tokens[kept - 1]);
                tokens.truncate(kept - 1);
                from +=
                    symbols[from..to].partition_point(|symbol| symbol.end <= tokens[kept - 2].end);
            } else {
                (window, from, shared) = (window * 4, 0, None);
                tokens.clear();
            }
        }
    }
}
