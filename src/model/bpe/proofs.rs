//! Which tokens a word of their own text encodes to.
//!
//! Most new words are a token, and one look-up is far quicker than their merges. But merges do not
//! always lead from a token's text to that token, so it has to be proved for each.

use super::{alphabet::Alphabet, pairs::Pairs};
use crate::{spec::Merge, table::id_set::IdSet};
use alloc::{vec, vec::Vec};

/// The last merge in the encoding of a token's text.
#[derive(Clone, Copy)]
struct Origin {
    /// One more than its rank; 0 for a symbol of the alphabet.
    time: u32,
    left: u32,
    right: u32,
}

const UNPROVED: u32 = u32::MAX;

/// Goes through the merges in order.
pub struct Prover {
    /// By id.
    origins: Vec<Origin>,
    proved: IdSet,
}

impl Prover {
    /// At first, only the symbols of the alphabet are proved.
    pub fn new(alphabet: &Alphabet, ids: u32) -> Self {
        let ids = alphabet.ids().fold(ids, |ids, id| ids.max(id + 1));
        let origins = vec![Origin { time: UNPROVED, left: 0, right: 0 }; ids as usize];
        let mut prover = Self { origins, proved: IdSet::default() };
        for id in alphabet.ids() {
            prover.origins[id as usize].time = 0;
            prover.proved.insert(id);
        }
        prover
    }

    /// A token encodes to itself if both of its parts do, are made before it, and stay apart
    /// until then.
    #[inline(never)]
    pub fn add(&mut self, merges: &[Merge], pairs: &Pairs) {
        for batch in merges.chunks(64) {
            pairs.prefetch(batch.iter().map(|merge| [merge.left, merge.right]));
            for &Merge { left, right, result } in batch {
                let time = |id: u32| self.origins[id as usize].time;
                if time(result) != UNPROVED {
                    continue;
                }
                // The table has the last word on a pair that is listed twice.
                let merged = pairs.find(left, right);
                if merged.id == result
                    && time(left).max(time(right)) <= merged.rank
                    && stay_apart(left, right, &self.origins, pairs)
                {
                    self.origins[result as usize] = Origin { time: merged.rank + 1, left, right };
                    self.proved.insert(result);
                }
            }
        }
    }
}

impl From<Prover> for IdSet {
    fn from(prover: Prover) -> Self {
        prover.proved
    }
}

/// Undoes the merges on either side of the border, the latest first, and checks that no pair that
/// ever met there would have merged sooner.
#[inline(never)]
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
