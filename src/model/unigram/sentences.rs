//! Remembers the words of whole sentences, which is how SentencePiece gives text to its model.
//!
//! No token crosses a space, but a word's tokens can still depend on all the text before it: near
//! ties are decided by how the running sum rounds. So a word is remembered only if its best way
//! wins by more than rounding could ever make up. The sum is kept exactly, for the other words.

use super::viterbi::{Lattice, Rule, UNKNOWN, Unigram, ViterbiInF32};
use crate::{
    Error, Result,
    limits::{ID_BITS, ID_MASK},
    reserve::Reserve,
    table::{
        id_set::IdSet,
        key::{KEY_BYTES, Key},
    },
};
use alloc::vec::Vec;
use bytemuck::Zeroable;

const SLOTS: usize = 1 << 15;

/// Below 2^17, one `f32` addition is off by at most 2^-8. That can happen at each byte of two
/// rival ways, both when the lead is measured and when the word comes again.
const ROUNDING_PER_BYTE: f64 = 4.0 / 256.0;

/// A word, and its tokens as `end << 21 | id`, with all ones for an unknown. Zeros follow the last.
#[derive(Clone, Copy, Zeroable)]
struct Slot {
    key: Key,
    tokens: [u32; 8],
}

#[derive(Default)]
pub struct Memo(Vec<Slot>);

impl Memo {
    /// Finds the best way through `text`, whose words each start with a space. Takes the score
    /// before it, and gives the one after.
    #[inline(never)]
    pub fn walk(
        &mut self,
        model: &Unigram,
        text: &[u8],
        mut score: f64,
        lattice: &mut Lattice,
    ) -> Result<f64> {
        if self.0.is_empty() {
            self.0 = bytemuck::try_zeroed_vec(SLOTS).map_err(|()| Error::out_of_memory())?;
        }
        let mut start = 0;
        while start < text.len() {
            let len = text[start + 1..].iter().take_while(|&&byte| byte != b' ').count() + 1;
            let (key, word) = (Key::new(&text[start..], len), start..start + len);
            let slot = &mut self.0[key.hash() as usize % SLOTS];
            let is_plain = len <= KEY_BYTES && model.stays_precise(score, len);
            lattice.path.make_room(slot.tokens.len())?;
            if is_plain && slot.key == key {
                for &token in slot.tokens.iter().take_while(|&&token| token != 0) {
                    let id = if token & ID_MASK == ID_MASK { UNKNOWN } else { token & ID_MASK };
                    lattice.path.push((id, start as u32 + (token >> ID_BITS)));
                    score = ViterbiInF32::default().extend(score, model.score(id));
                }
            } else {
                let (mark, rule) = (lattice.path.len(), &mut ViterbiInF32::default());
                score = model.walk(text, word, IdSet::EMPTY, score, rule, lattice)?;
                let way = &lattice.path[mark..];
                if is_plain
                    && way.len() <= slot.tokens.len()
                    && rule.least_lead > ROUNDING_PER_BYTE * len as f64
                {
                    let pack =
                        |&(id, end): &(u32, u32)| (end - start as u32) << ID_BITS | id & ID_MASK;
                    *slot = Slot {
                        key,
                        tokens: core::array::from_fn(|at| way.get(at).map_or(0, pack)),
                    };
                }
            }
            start += len;
        }
        Ok(score)
    }
}
