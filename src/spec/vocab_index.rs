use super::vocab::Vocab;
use crate::{
    limits::{ID_BITS, ID_MASK},
    table::key::{KEY_BYTES, Key, hash_long, scale},
};
use alloc::{vec, vec::Vec};

/// Finds ids by spelling. It holds only ids, so each look-up needs the vocabulary too.
#[derive(Clone, Debug)]
pub struct VocabIndex {
    /// Zero, or an id plus one below some bits of its hash. At least half are zero.
    slots: Vec<u32>,
}

impl VocabIndex {
    /// Indexes `vocab`. Of two ids with one spelling the later wins, as in the references.
    #[inline(never)]
    pub fn new(vocab: &Vocab) -> Self {
        let mut index = Self { slots: vec![0; 2 * vocab.count() as usize + 1] };
        for (id, token) in vocab.iter() {
            let (place, tag) = index.search(vocab, token.as_bytes());
            index.slots[place] = tag | (id + 1);
        }
        index
    }

    /// The id of `token` in the vocabulary that this was made from.
    #[inline]
    pub fn get(&self, vocab: &Vocab, token: &str) -> Option<u32> {
        (self.slots[self.search(vocab, token.as_bytes()).0] & ID_MASK).checked_sub(1)
    }

    /// The slot that has `token`, or else the free one where it belongs, and its bits of hash.
    #[inline(never)]
    fn search(&self, vocab: &Vocab, token: &[u8]) -> (usize, u32) {
        let (key, is_long) = (Key::new(token, token.len()), token.len() > KEY_BYTES);
        let hash = if is_long { hash_long(token) as u32 } else { key.hash() };
        let is_token = |id| {
            let (text, len) = vocab.text_from(id);
            if is_long {
                text[..len] == *token
            } else {
                Key::new(text, len) == key && len == token.len()
            }
        };
        let (mut place, tag) = (scale(hash, self.slots.len()), hash << ID_BITS);
        loop {
            let slot = self.slots[place];
            if slot == 0 || slot & !ID_MASK == tag && is_token((slot & ID_MASK) - 1) {
                return (place, tag);
            }
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
    }
}
