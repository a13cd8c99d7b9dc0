//! The merges behind each token of a word, for people to look at.

use super::{long::Candidate, symbol::Symbol};
use crate::spec::Merge;
use alloc::{vec, vec::Vec};

/// One merge on the way to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeStep {
    /// The two tokens, and what they became.
    pub merge: Merge,
    /// Its place in the order of all merges.
    pub rank: u32,
    /// The place of the left token among the parts that were there at the time.
    pub index: u32,
}

/// Each of a word's `symbols`, with those of the merges `made` that built it, in order.
pub fn by_token(symbols: &[Symbol], made: Vec<Candidate>) -> Vec<(u32, Vec<MergeStep>)> {
    let mut tokens: Vec<_> = symbols.iter().map(|symbol| (symbol.id, Vec::new())).collect();
    // Backwards, as a part's place is the number of seams before it that are still to close.
    let mut open_seams = vec![Vec::new(); tokens.len()];
    for Candidate { left, right, merged, seam } in made.into_iter().rev() {
        let token = symbols.partition_point(|symbol| symbol.end < seam);
        let index = open_seams[token].partition_point(|&open| open < seam);
        open_seams[token].insert(index, seam);
        let merge = Merge { left, right, result: merged.id };
        tokens[token].1.insert(0, MergeStep { merge, rank: merged.rank, index: index as u32 });
    }
    tokens
}
