//! A set of token ids.

use alloc::vec::Vec;

/// A bit for each id, so that a whole vocabulary's fits in the processor's nearest cache.
#[derive(Clone, Debug, Default)]
pub struct IdSet(Vec<u32>);

impl IdSet {
    pub const EMPTY: &Self = &Self(Vec::new());

    pub fn insert(&mut self, id: u32) {
        let at = id as usize / 32;
        self.0.resize(self.0.len().max(at + 1), 0);
        self.0[at] |= 1 << (id % 32);
    }

    #[inline(always)]
    pub fn contains(&self, id: u32) -> bool {
        self.0.get(id as usize / 32).is_some_and(|bits| bits >> (id % 32) & 1 != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.0.len() as u32 * 32).filter(|&id| self.contains(id))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
