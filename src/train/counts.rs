//! How often each distinct word occurs, which is all that training keeps of a corpus.

use alloc::{string::String, vec, vec::Vec};
use core::{cmp::Reverse, hash::BuildHasher};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Past so many bytes of distinct words and their entries, the rare words are sampled.
const MEMORY_BUDGET: usize = 48 << 20;

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    count: u64,
}

impl Entry {
    #[inline]
    fn word(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
    }
}

/// Counts words as they stream past.
pub(super) struct WordCounter {
    /// The distinct words, back to back.
    text: String,
    table: HashTable<Entry>,
    budget: usize,
    random: fastrand::Rng,
}

impl WordCounter {
    pub fn new() -> Self {
        Self::with_budget(MEMORY_BUDGET)
    }

    fn with_budget(budget: usize) -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self { text: String::new(), table: HashTable::new(), budget, random }
    }

    #[inline]
    pub fn add(&mut self, word: &str) {
        let same = |entry: &Entry| entry.word(&self.text) == word.as_bytes();
        match self.table.find_mut(hash(word.as_bytes()), same) {
            Some(entry) => entry.count += 1,
            None if word.is_empty() => {}
            None => {
                self.insert(word, 1);
                if self.size() > self.budget {
                    self.thin();
                }
            }
        }
    }

    fn insert(&mut self, word: &str, count: u64) {
        let start = self.text.len() as u32;
        self.text.push_str(word);
        let entry = Entry { start, end: self.text.len() as u32, count };
        let rehash = |entry: &Entry| hash(entry.word(&self.text));
        self.table.insert_unique(hash(word.as_bytes()), entry, rehash);
    }

    fn size(&self) -> usize {
        self.text.len() + self.table.len() * size_of::<Entry>()
    }

    /// Frees a quarter of the budget without favouring any kind of text.
    ///
    /// Dropping the rare words outright would drop nearly all of a language that is written
    /// without spaces. Instead a word seen `count` times, below a threshold, survives with chance
    /// `count / threshold` and then counts as `threshold`, so every expected count is unchanged.
    #[cold]
    fn thin(&mut self) {
        let words = self.take();
        let expected_size = |threshold: u64| -> u64 {
            let share = |(word, count): (&str, u64)| {
                (word.len() + size_of::<Entry>()) as u64 * count.min(threshold)
            };
            words.iter().map(share).sum::<u64>() / threshold
        };
        let mut threshold = 2;
        while expected_size(threshold) > self.budget as u64 * 3 / 4 {
            threshold += threshold / 2;
        }
        let mut seen = vec![false; char::MAX as usize + 1];
        for (word, count) in words.iter() {
            // The last word that holds a character stays, so that the alphabet loses nothing.
            if word.chars().any(|c| !seen[c as usize]) {
                word.chars().for_each(|c| seen[c as usize] = true);
                self.insert(word, count);
            } else if self.random.u64(..threshold) < count {
                self.insert(word, count.max(threshold));
            }
        }
        self.budget = self.budget.max(self.size() * 5 / 4);
    }

    /// Hands over the counts, and starts again from none.
    pub fn take(&mut self) -> WordCounts {
        let mut entries: Vec<Entry> = core::mem::take(&mut self.table).into_iter().collect();
        entries.sort_unstable_by_key(|entry| (Reverse(entry.count), entry.start));
        WordCounts { text: core::mem::take(&mut self.text), entries }
    }
}

/// The distinct words of a corpus: the commonest first, and then in order of appearance.
pub(super) struct WordCounts {
    text: String,
    entries: Vec<Entry>,
}

impl WordCounts {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Their length together.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        let word = |entry: &Entry| &self.text[entry.start as usize..entry.end as usize];
        self.entries.iter().map(move |entry| (word(entry), entry.count))
    }
}

#[inline]
fn hash(word: &[u8]) -> u64 {
    FixedState::default().hash_one(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::format;

    #[test]
    fn sampling_bounds_memory_and_keeps_proportions_and_characters() {
        let mut counter = WordCounter::with_budget(200_000);
        counter.add("é");
        for i in 0..100_000 {
            counter.add("the");
            counter.add(&format!("{i}"));
            assert!(counter.size() <= 200_000);
        }
        let words = counter.take();
        assert_eq!(words.iter().next(), Some(("the", 100_000)));
        assert!(words.iter().any(|word| word == ("é", 1)));
        let numbers: u64 = words.iter().skip(1).map(|(_, count)| count).sum();
        assert!((95_000..105_000).contains(&numbers), "{numbers}");
    }
}
