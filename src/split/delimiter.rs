//! Cutting at the matches of a pattern, which is what most pre-tokenizers come down to.

use crate::{
    Result, Words,
    pattern::{CharClass, Matcher},
    spec::SplitBehavior,
};
use core::ops::Range;

pub struct Delimiter {
    matcher: Matcher,
    cuts: Cuts,
    across_words: bool,
}

/// The ten pairs of a [`SplitBehavior`] and `invert` are six things.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cuts {
    Before,
    After,
    Around,
    AroundRuns,
    DropMatches,
    DropGaps,
}

impl Delimiter {
    pub fn new(matcher: Matcher, behavior: SplitBehavior, invert: bool) -> Self {
        use SplitBehavior::*;
        let cuts = match (behavior, invert) {
            (MergedWithNext, false) | (MergedWithPrevious, true) => Cuts::Before,
            (MergedWithPrevious, false) | (MergedWithNext, true) => Cuts::After,
            (Isolated, _) => Cuts::Around,
            (Contiguous, _) => Cuts::AroundRuns,
            (Removed, false) => Cuts::DropMatches,
            (Removed, true) => Cuts::DropGaps,
        };
        Self { matcher, cuts, across_words: false }
    }

    /// Takes the whole text at once, which is faster. It is the same if nothing has been dropped
    /// and no cut lies within a run of matches.
    pub fn across_words(self, across_words: bool) -> Self {
        Self { across_words, ..self }
    }

    /// Whether a word ends between these two characters, or `None` if other text has a say.
    pub fn cuts_between(&self, before: char, after: char) -> Option<bool> {
        if self.matcher.may_join(before, after) {
            return None;
        }
        // No match holds both, so one that holds `before` ends here, and one with `after` starts.
        let [ends, starts] = [before, after].map(|c| self.matcher.covers(c));
        match self.cuts {
            Cuts::Before => starts,
            Cuts::After => ends,
            Cuts::AroundRuns => Some(ends? != starts?),
            Cuts::DropGaps => Some(true),
            _ if ends == Some(true) || starts == Some(true) => Some(true),
            Cuts::Around | Cuts::DropMatches => ends.and(starts),
        }
    }

    pub fn cut(&self, text: &str, words: &mut Words) -> Result<()> {
        let mut next = if self.across_words { Some(0..text.len()) } else { words.next_word(0) };
        while let Some(word) = next {
            let end = word.end;
            match &self.matcher {
                Matcher::Class { class, least: 1, most: most @ (1 | usize::MAX) } => {
                    self.cut_by_masks(class, *most > 1, &text[..end], word.start, words);
                }
                _ => self.cut_by_matches(text, word, words)?,
            }
            next = words.next_word(end);
        }
        Ok(())
    }

    /// For `[class]` and `[class]+`: the cuts of 64 bytes at once.
    fn cut_by_masks(
        &self,
        class: &CharClass,
        plus: bool,
        text: &str,
        from: usize,
        words: &mut Words,
    ) {
        let in_runs = plus || matches!(self.cuts, Cuts::AroundRuns | Cuts::DropMatches);
        for block in class.blocks(text, from) {
            let block = if in_runs { block.runs() } else { block };
            let cuts = match self.cuts {
                Cuts::Before => block.starts,
                Cuts::After => block.ends,
                _ => block.starts | block.ends,
            };
            words.cut_each(block.at, cuts);
            if self.cuts == Cuts::DropMatches {
                words.drop_each(block.at, block.starts);
            } else if self.cuts == Cuts::DropGaps {
                let gaps = (block.ends | u64::from(block.at == from)) & !block.starts;
                let past_the_end = u64::MAX.unbounded_shl((text.len() - block.at) as u32);
                words.drop_each(block.at, gaps & !past_the_end);
            }
        }
    }

    fn cut_by_matches(&self, text: &str, word: Range<usize>, words: &mut Words) -> Result<()> {
        let mut last_end = word.start;
        self.matcher.find_all(&text[word.clone()], &mut |found| {
            let (start, end) = (word.start + found.start, word.start + found.end);
            self.cut_gap(last_end..start, words);
            match self.cuts {
                Cuts::AroundRuns => {}
                Cuts::Before => words.cut(start),
                Cuts::After => words.cut(end),
                _ => [start, end].into_iter().for_each(|at| words.cut(at)),
            }
            if self.cuts == Cuts::DropMatches {
                words.drop(start..end);
            }
            last_end = end;
        })?;
        self.cut_gap(last_end..word.end, words);
        Ok(())
    }

    fn cut_gap(&self, gap: Range<usize>, words: &mut Words) {
        match self.cuts {
            Cuts::DropGaps => words.drop(gap),
            Cuts::AroundRuns if !gap.is_empty() => {
                [gap.start, gap.end].into_iter().for_each(|at| words.cut(at));
            }
            _ => {}
        }
    }
}
