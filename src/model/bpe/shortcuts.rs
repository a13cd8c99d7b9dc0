//! Which tokens are sure to be the encoding of their own text.
//!
//! Most words that miss the cache are a token, and one look-up is far quicker than their merges.
//! But merges do not always lead from a token's text to that token, so this finds where they do.

use super::pairs::Pairs;
use crate::spec::Merge;
use alloc::{vec, vec::Vec};

/// The last merge in the encoding of a token's text.
#[derive(Clone, Copy)]
struct Origin {
    /// One more than its rank; 0 for a symbol of the alphabet, and `MAX` if not proved.
    time: u32,
    left: u32,
    right: u32,
}

/// By id, whether the token is proved to encode to itself. `merges` are in order of rank.
///
/// It does if both of its parts do, are made before it, and stay apart until then.
pub fn self_encoding(
    ids: u32,
    alphabet: impl Iterator<Item = u32>,
    merges: &[Merge],
    pairs: &Pairs,
) -> Vec<bool> {
    let mut origins = vec![Origin { time: u32::MAX, left: 0, right: 0 }; ids as usize];
    alphabet.for_each(|id| origins[id as usize].time = 0);
    for &Merge { left, right, result } in merges {
        let [left_time, right_time, result_time] =
            [left, right, result].map(|id| origins[id as usize].time);
        if result_time != u32::MAX {
            continue;
        }
        let merged = pairs.get(left, right);
        let is_in_order = merged.id == result && left_time.max(right_time) <= merged.rank;
        if is_in_order && stay_apart(left, right, &origins, pairs) {
            origins[result as usize] = Origin { time: merged.rank + 1, left, right };
        }
    }
    origins.iter().map(|origin| origin.time != u32::MAX).collect()
}

/// Undoes the merges on either side of the border, the latest first, and checks that no pair that
/// ever met there would have merged sooner.
fn stay_apart(mut left: u32, mut right: u32, origins: &[Origin], pairs: &Pairs) -> bool {
    loop {
        let (of_left, of_right) = (origins[left as usize], origins[right as usize]);
        // Of equal ranks the leftmost goes first.
        let lowest_safe_rank = if of_left.time > of_right.time {
            left = of_left.right;
            of_left.time - 1
        } else if of_right.time > 0 {
            right = of_right.left;
            of_right.time
        } else {
            return true;
        };
        if pairs.get(left, right).rank < lowest_safe_rank {
            return false;
        }
    }
}
