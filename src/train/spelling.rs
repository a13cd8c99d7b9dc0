//! The distinct words as one array of symbols, which is what the algorithms work on.

use super::{
    counts::WordCounts,
    steps::{Pace, Phase},
};
use alloc::{vec, vec::Vec};
use core::{cmp::Reverse, ops::Range};

/// Stands before and after each word, and for each character that is not in the alphabet.
pub(super) const BREAK: u32 = u32::MAX;

pub(super) struct Spelling {
    pub symbols: Vec<u32>,
    pub weights: Weights,
}

impl Spelling {
    /// Lays out `words`, with `spell` appending the symbols of each.
    pub async fn new(
        words: WordCounts,
        pace: &Pace,
        mut spell: impl FnMut(&str, &mut Vec<u32>),
    ) -> Self {
        let mut symbols = Vec::with_capacity(words.bytes() + words.len() + 1);
        let mut runs: Vec<Run> = Vec::new();
        symbols.push(BREAK);
        for (done, (word, count)) in words.iter().enumerate() {
            let start = symbols.len();
            spell(word, &mut symbols);
            symbols.push(BREAK);
            match runs.last_mut() {
                Some(run) if run.count == count => run.places.end = symbols.len(),
                _ => runs.push(Run { places: start..symbols.len(), count }),
            }
            pace.report(Phase::Preparing, done as f32 / words.len() as f32);
            pace.worked(word.len()).await;
        }
        symbols.shrink_to_fit();
        Self { symbols, weights: Weights { runs, latest: Run::default() } }
    }
}

/// How often the word at each place occurs. The words are sorted by that, so runs are long.
pub(super) struct Weights {
    runs: Vec<Run>,
    latest: Run,
}

#[derive(Clone, Default)]
struct Run {
    places: Range<usize>,
    count: u64,
}

impl Weights {
    /// The count of the word at `place`. It is quickest when places are asked for in order.
    #[inline]
    pub fn at(&mut self, place: usize) -> u64 {
        if !self.latest.places.contains(&place) {
            let run = self.runs.partition_point(|run| run.places.end <= place);
            self.latest = self.runs[run].clone();
        }
        self.latest.count
    }
}

/// The commonest characters that together make up `coverage` of the text, with their counts.
pub(super) async fn common_chars(
    words: &WordCounts,
    coverage: f64,
    pace: &Pace,
) -> Vec<(char, u64)> {
    let mut counts = CharArray::new(0);
    for (word, count) in words.iter() {
        word.chars().for_each(|c| *counts.entry(c) += count);
        pace.worked(word.len()).await;
    }
    let mut chars: Vec<(char, u64)> = counts.iter().collect();
    chars.sort_unstable_by_key(|&(c, count)| (Reverse(count), c));
    let mut wanted = chars.iter().map(|&(_, count)| count).sum::<u64>() as f64 * coverage;
    chars.retain(|&(c, count)| {
        let needed = wanted > 0.0;
        wanted -= count as f64;
        // SentencePiece's tries take NUL for the end of a key.
        needed && c != '\0'
    });
    chars
}

/// A value for each character, in an array that reaches only as far as it must.
pub(super) struct CharArray<T> {
    values: Vec<T>,
    absent: T,
}

impl<T: Copy + PartialEq> CharArray<T> {
    pub fn new(absent: T) -> Self {
        Self { values: vec![absent; 0x100], absent }
    }

    #[inline]
    pub fn get(&self, c: char) -> T {
        self.values.get(c as usize).copied().unwrap_or(self.absent)
    }

    #[inline]
    pub fn entry(&mut self, c: char) -> &mut T {
        if c as usize >= self.values.len() {
            self.values.resize(c as usize + 1, self.absent);
        }
        &mut self.values[c as usize]
    }

    fn iter(&self) -> impl Iterator<Item = (char, T)> {
        let present = (0..).zip(&self.values).filter(|&(_, &value)| value != self.absent);
        present.filter_map(|(code, &value)| Some((char::from_u32(code)?, value)))
    }
}
