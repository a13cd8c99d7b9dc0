//! The first pieces: every substring that repeats, found with a suffix array.
//!
//! In sorted order, the suffixes that start with one substring lie side by side. The array is
//! sorted from the top down, a symbol at a time, so each such group turns up on the way, and
//! sorting stops at a group that is too rare or too long to give a piece.

use super::lattice::{Lattice, Node};
use crate::train::{
    spelling::{BREAK, Spelling},
    steps::{Pace, Phase},
};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The suffixes that share their first `length` symbols.
struct Group {
    suffixes: Range<usize>,
    length: u32,
    /// How often that substring occurs in the corpus.
    count: u64,
    /// The longest piece that it starts with, so far.
    prefix: u32,
}

/// A place in the text, in the low half, under the symbol that it is being sorted by.
type Suffix = u64;

pub(super) async fn find(
    spelling: Spelling,
    alphabet: usize,
    longest: u32,
    pace: &Pace,
) -> Lattice {
    pace.report(Phase::Seeding, 0.0);
    let mut lattice = Lattice::new(spelling, alphabet);
    let (mut suffixes, mut groups) = group_by_first_symbol(&mut lattice, pace).await;
    while let Some(group) = groups.pop() {
        if group.length == 1 {
            pace.report(Phase::Seeding, 1.0 - group.suffixes.end as f32 / suffixes.len() as f32);
        }
        let members = &mut suffixes[group.suffixes.clone()];
        let size = members.len();
        refine(&mut lattice, group, members, longest, &mut groups);
        pace.worked(4 * size).await;
    }
    lattice
}

/// A counting sort, which also counts the pieces of one symbol.
async fn group_by_first_symbol(lattice: &mut Lattice, pace: &Pace) -> (Vec<Suffix>, Vec<Group>) {
    let mut sizes = vec![0; lattice.pieces.len()];
    lattice.text.iter().filter(|&&s| s != BREAK).for_each(|&s| sizes[s as usize] += 1);
    let mut groups = Vec::new();
    let mut end = 0;
    for (prefix, size) in (0..).zip(sizes) {
        groups.push(Group { suffixes: end..end, length: 1, count: 0, prefix });
        end += size;
    }
    let mut suffixes = vec![0; end];
    for (at, &symbol) in lattice.text.iter().enumerate() {
        if let Some(group) = groups.get_mut(symbol as usize) {
            suffixes[group.suffixes.end] = at as Suffix;
            group.suffixes.end += 1;
            lattice.pieces[symbol as usize].count += lattice.weights.at(at) as f64;
        }
        pace.worked(1).await;
    }
    groups.retain(|group| !group.suffixes.is_empty());
    (suffixes, groups)
}

/// Sorts a group by its next symbol, makes its substring a piece if it deserves to be, and adds
/// the smaller groups that repeat to `groups`.
fn refine(
    lattice: &mut Lattice,
    Group { suffixes, length, count, mut prefix }: Group,
    members: &mut [Suffix],
    longest: u32,
    groups: &mut Vec<Group>,
) {
    let place = |suffix: Suffix| suffix as u32 as usize;
    let symbol = |suffix: Suffix| (suffix >> 32) as u32;
    for suffix in members.iter_mut() {
        let at = place(*suffix);
        let next = if length < longest { lattice.text[at + length as usize] } else { BREAK };
        *suffix = u64::from(next) << 32 | at as u64;
    }
    members.sort_unstable();

    // A substring that always goes on with the same symbol is no use: the longer one does as well.
    let always_goes_on =
        symbol(members[0]) != BREAK && symbol(members[0]) == symbol(members[members.len() - 1]);
    if length > 1 && !always_goes_on {
        let start = place(members[0]) as u32;
        lattice.pieces.push(Node::new(start, length, prefix, count as f64));
        prefix = lattice.pieces.len() as u32 - 1;
    }

    let mut start = suffixes.start;
    for same in members.chunk_by(|&a, &b| symbol(a) == symbol(b)) {
        let suffixes = start..start + same.len();
        start = suffixes.end;
        let count = match symbol(same[0]) {
            BREAK => 0,
            _ => same.iter().map(|&suffix| lattice.weights.at(place(suffix))).sum(),
        };
        if count > 1 {
            groups.push(Group { suffixes, length: length + 1, count, prefix });
        } else {
            same.iter().for_each(|&suffix| lattice.longest[place(suffix)] = prefix);
        }
    }
}
