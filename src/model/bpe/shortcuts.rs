//! Tables that change no result, and only pay once there is much text.

use super::{
    alphabet::Alphabet,
    pairs::{Merged, Pairs},
};
use crate::{
    model::{Spelling, dictionary::Dictionary},
    spec::Merge,
    text::utf8::char_len,
};
use alloc::{vec, vec::Vec};

/// Both are empty at first, and then know nothing.
#[derive(Default)]
pub struct Shortcuts {
    /// The merge of each two single bytes, as a third of all look-ups are for those.
    byte_pairs: Vec<Merged>,
    /// By id. Most new words are a token, and one look-up is far quicker than their merges. But
    /// merges do not always lead from a token's text to that token.
    encodes_to_itself: Vec<bool>,
}

/// The last merge in the encoding of a token's text.
#[derive(Clone, Copy)]
struct Origin {
    /// One more than its rank; 0 for a symbol of the alphabet.
    time: u32,
    left: u32,
    right: u32,
}

const UNPROVED: u32 = u32::MAX;

impl Shortcuts {
    #[inline(never)]
    pub fn learn_byte_pairs(&mut self, alphabet: &Alphabet, pairs: &Pairs) {
        self.byte_pairs.extend(
            (0..1 << 16).map(|pair: usize| {
                pairs.get(alphabet.bytes[pair >> 8], alphabet.bytes[pair % 256])
            }),
        );
    }

    /// A token encodes to itself if both of its parts do, are made before it, and stay apart
    /// until then.
    #[inline(never)]
    pub fn prove_tokens(&mut self, tokens: &Dictionary, pairs: &Pairs) {
        let lexicon = &tokens.lexicon;
        let mut origins =
            vec![Origin { time: UNPROVED, left: 0, right: 0 }; lexicon.len() as usize];
        for (text, id) in lexicon.iter() {
            let symbol_len =
                if lexicon.spelling == Spelling::Bytes { 1 } else { char_len(text[0]) };
            if text.len() == symbol_len && tokens.get(text) == Some(id) {
                origins[id as usize].time = 0;
            }
        }
        for (Merge { left, right, result }, rank) in pairs.in_order() {
            let time = |id: u32| origins[id as usize].time;
            if time(result) == UNPROVED
                && time(left).max(time(right)) <= rank
                && stay_apart(left, right, &origins, pairs)
            {
                origins[result as usize] = Origin { time: rank + 1, left, right };
            }
        }
        self.encodes_to_itself.extend(origins.iter().map(|origin| origin.time != UNPROVED));
    }

    #[inline]
    pub fn byte_pair(&self, left: u8, right: u8) -> Option<Merged> {
        self.byte_pairs.get((left as usize) << 8 | right as usize).copied()
    }

    #[inline]
    pub fn encodes_to_itself(&self, id: u32) -> bool {
        self.encodes_to_itself.get(id as usize) == Some(&true)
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
