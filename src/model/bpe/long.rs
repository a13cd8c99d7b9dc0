//! Merges words of any length.

use super::{
    pairs::{Merged, NEVER, Pairs, UNMERGED},
    symbol::Symbol,
};
use crate::{Result, reserve::Reserve};
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

/// Symbols merged at a time in a huge word, so that the heap stays in the processor's cache.
const WINDOW: usize = 2048;

/// A merge that is about to be made.
pub struct Candidate {
    pub left: u32,
    pub right: u32,
    pub merged: Merged,
    /// Where the left symbol ends.
    pub seam: u32,
}

/// What becomes of a [`Candidate`].
pub enum Verdict {
    Merge,
    /// It comes up again after the next merge that is made, which is BPE dropout.
    Postpone,
    Forbid,
}

/// Merges any number of symbols in O(n log n), with a heap over a linked list.
#[derive(Default)]
pub struct HeapMerger {
    nodes: Vec<Node>,
    /// `rank << 32 | position`. Entries go stale, and are checked when they come up.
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
    /// Appends the tokens of `symbols` to `tokens`. `judge` is asked before each merge.
    pub fn merge(
        &mut self,
        symbols: &[Symbol],
        pairs: &Pairs,
        judge: &mut dyn FnMut(Candidate) -> Verdict,
        tokens: &mut Vec<Symbol>,
    ) -> Result<()> {
        self.nodes.clear();
        self.passed_over.clear();
        self.nodes.make_room(symbols.len())?;
        // Each merge takes one entry out, and puts at most two in.
        self.heap.try_reserve(2 * symbols.len())?;
        tokens.make_room(symbols.len())?;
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
            match judge(Candidate { left: left.symbol.id, right: right.symbol.id, merged, seam }) {
                Verdict::Merge => {}
                Verdict::Postpone => {
                    self.passed_over.push(Reverse(key));
                    continue;
                }
                Verdict::Forbid => continue,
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
        Ok(())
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
    ) -> Result<()> {
        let (mut window, mut from, mut shared) = (WINDOW, 0, None);
        tokens.clear();
        loop {
            let (mark, to) = (tokens.len(), symbols.len().min(from + window));
            self.merge(&symbols[from..to], pairs, &mut |_| Verdict::Merge, tokens)?;
            let is_stitched = shared.is_none_or(|shared| tokens[mark] == shared);
            if is_stitched && to == symbols.len() {
                return Ok(());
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
