use crate::{Result, error::bail, limits::MAX_ID};
use alloc::{string::String, vec::Vec};
use core::{hash::BuildHasher, ops::Range};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Marks an id that no token has. An empty token is something else, and does occur.
const HOLE: u32 = 1 << 31;

/// The spelling of each id, back to back in one string.
///
/// Spellings are those of tokenizer.json: a byte-level vocabulary has `Ġaward`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocab {
    text: String,
    ends: Vec<u32>,
}

impl Vocab {
    /// An empty vocabulary with room for so many tokens, and bytes of them all together.
    pub fn with_capacity(tokens: usize, bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(tokens) }
    }

    /// Gives `token` the next id, and returns it.
    pub fn push(&mut self, token: &str) -> Result<u32> {
        self.text.push_str(token);
        self.close(0)
    }

    /// Gives the next id to the spellings of `left` and `right` joined, if both exist and there
    /// is an id to give.
    #[inline(never)]
    pub fn push_joined(&mut self, left: u32, right: u32) -> Option<u32> {
        for part in [self.range(left)?, self.range(right)?] {
            self.text.extend_from_within(part);
        }
        self.close(0).ok()
    }

    /// Gives back unused room.
    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    /// Leaves the next id unused.
    pub fn push_hole(&mut self) -> Result<u32> {
        self.close(HOLE)
    }

    fn close(&mut self, flag: u32) -> Result<u32> {
        let id = self.len();
        if id > MAX_ID {
            bail!(LimitExceeded, "the vocabulary has ids above {MAX_ID}, the highest allowed");
        }
        self.ends.push(self.text.len() as u32 | flag);
        Ok(id)
    }

    /// The highest id plus one.
    pub fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The bytes of all the spellings together.
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Whether there are no ids.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The spelling of `id`.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        self.text.get(self.range(id)?)
    }

    #[inline]
    fn range(&self, id: u32) -> Option<Range<usize>> {
        let end = *self.ends.get(id as usize).filter(|&end| end & HOLE == 0)?;
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize] & !HOLE);
        Some(start as usize..end as usize)
    }

    /// Finds one token, where a [`VocabIndex`] would cost more than a search.
    #[inline(never)]
    pub fn find(&self, token: &str) -> Option<u32> {
        (0..self.len()).rfind(|&id| self.get(id) == Some(token))
    }

    /// Each id that has a token, with its spelling, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..self.len()).filter_map(|id| Some((id, self.get(id)?)))
    }
}

/// Finds ids by spelling. It holds only ids, so each look-up needs the vocabulary too.
#[derive(Clone, Debug, Default)]
pub struct VocabIndex(HashTable<u32>);

impl VocabIndex {
    /// Indexes `vocab`. Of two ids with one spelling the later wins, as in the references.
    #[inline(never)]
    pub fn new(vocab: &Vocab) -> Self {
        let mut table = HashTable::with_capacity(vocab.len() as usize);
        for (id, token) in vocab.iter() {
            let rehash = |&id: &u32| hash(vocab.get(id).unwrap_or_default());
            table.entry(hash(token), |&id| vocab.get(id) == Some(token), rehash).insert(id);
        }
        Self(table)
    }

    /// The id of `token` in the vocabulary that this was made from.
    pub fn get(&self, vocab: &Vocab, token: &str) -> Option<u32> {
        self.0.find(hash(token), |&id| vocab.get(id) == Some(token)).copied()
    }
}

fn hash(token: &str) -> u64 {
    FixedState::default().hash_one(token.as_bytes())
}
