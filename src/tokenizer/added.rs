//! Added tokens: literals that are picked out of the text before the model sees it.

use crate::{
    spec::AddedToken,
    table::trie::Trie,
    text::{byte_set::ByteSet, surroundings::Surroundings, unicode::is_word},
};
use alloc::vec::Vec;
use core::ops::Range;

/// Finds the leftmost and then longest of a set of added tokens.
pub struct AddedTokens {
    trie: Trie,
    rules: Vec<Rule>,
    first_bytes: ByteSet,
    /// Their first byte, if all have the same.
    only_first_byte: Option<u8>,
    /// Spares a look at every space where tokens are runs of spaces, as Pythia's are.
    second_bytes: Option<ByteSet>,
    /// The length of the longest.
    pub longest: usize,
    /// Whether any is not special, and so is always looked for.
    pub has_ordinary: bool,
    /// Whether any takes in the whitespace beside it.
    strips: bool,
    /// Whether any does not match inside a word.
    minds_words: bool,
}

/// How an added token matches.
#[derive(Clone, Copy, Default)]
pub struct Rule {
    pub id: u32,
    pub special: bool,
    single_word: bool,
    lstrip: bool,
    rstrip: bool,
}

impl Rule {
    pub fn of(&AddedToken { id, special, single_word, lstrip, rstrip, .. }: &AddedToken) -> Self {
        Self { id, special, single_word, lstrip, rstrip }
    }

    pub fn plain(id: u32) -> Self {
        Self { id, ..Self::default() }
    }
}

/// A stretch of text, and the added token that ends it, if any.
pub struct Segment {
    pub text: Range<usize>,
    pub token: Option<(u32, Range<usize>)>,
}

impl AddedTokens {
    pub fn new(tokens: &[(&str, Rule)]) -> Self {
        let bytes_at = |at: usize| {
            let mut is_there = [false; 256];
            tokens
                .iter()
                .filter_map(|(text, _)| text.as_bytes().get(at))
                .for_each(|&byte| is_there[byte as usize] = true);
            ByteSet::of_first_bytes(&|byte| is_there[byte as usize])
        };
        let all_have_second =
            tokens.iter().all(|(text, _)| text.len() > 1 && text.is_char_boundary(1));
        let mut firsts = tokens.iter().map(|(text, _)| text.bytes().next());
        let only_first_byte = firsts.next().flatten().filter(|&b| firsts.all(|c| c == Some(b)));
        Self {
            only_first_byte,
            trie: Trie::new(tokens.iter().map(|(text, _)| text.as_bytes()).zip(0..)),
            rules: tokens.iter().map(|&(_, rule)| rule).collect(),
            first_bytes: bytes_at(0),
            second_bytes: all_have_second.then(|| bytes_at(1)),
            longest: tokens.iter().map(|(text, _)| text.len()).max().unwrap_or(0),
            has_ordinary: tokens.iter().any(|(_, rule)| !rule.special),
            strips: tokens.iter().any(|(_, rule)| rule.lstrip || rule.rstrip),
            minds_words: tokens.iter().any(|(_, rule)| rule.single_word),
        }
    }

    /// Parts `text` at each token that `accept` takes. Without `search`, it is one segment.
    #[inline]
    pub fn split<'a>(
        &'a self,
        text: &'a str,
        search: bool,
        mut accept: impl FnMut(&Rule, Range<usize>) -> bool + 'a,
    ) -> impl Iterator<Item = Segment> + 'a {
        let mut from = if search && self.longest > 0 { 0 } else { text.len() };
        let (mut done, mut whitespace_end) = (0, 0);
        core::iter::from_fn(move || {
            while let Some((rule, Range { mut start, mut end })) = self.find(text.as_bytes(), from)
            {
                from = end;
                let is_in_word =
                    || text[..start].ends_with(is_word) || text[end..].starts_with(is_word);
                if !accept(rule, start..end) || rule.single_word && is_in_word() {
                    continue;
                }
                if rule.rstrip {
                    // Remembered, as a long run may hold many tokens that are whitespace too.
                    if whitespace_end < end {
                        whitespace_end = text.len() - text[end..].trim_start().len();
                    }
                    end = whitespace_end;
                }
                if rule.lstrip {
                    start = (done + text.get(done..start).map_or(0, |gap| gap.trim_end().len()))
                        .min(end);
                }
                let before = core::mem::replace(&mut done, end).min(start)..start;
                return Some(Segment { text: before, token: Some((rule.id, start..end)) });
            }
            from = text.len();
            let rest = core::mem::replace(&mut done, from)..from;
            (!rest.is_empty()).then_some(Segment { text: rest, token: None })
        })
    }

    /// The part of a cut's surroundings that no token can touch. Without `search`, that is all.
    pub fn carry_cut<'a>(&self, known: &'a Surroundings, search: bool) -> Option<Surroundings<'a>> {
        let text = &known.text[..];
        if !search || self.longest == 0 {
            return known.within(0..text.len());
        }
        let (taken, next) = self.tokens_around(known);
        let unseen = text.len().checked_sub(self.longest - 1)?;
        let mut start = text.ceil_char_boundary(taken);
        let end =
            text.floor_char_boundary(next.map_or(unseen, |(_, found)| found.start.min(unseen)));
        let mut clear = text.get(start..end)?;
        if self.strips {
            start = end - clear.trim_start().len();
            clear = clear.trim();
        }
        known.within(start..start + clear.len())
    }

    /// Whether a token that `accept` takes starts right at the place, whatever else the text has.
    pub fn surely_starts(
        &self,
        known: &Surroundings,
        accept: &dyn Fn(&Rule, Range<usize>) -> bool,
    ) -> bool {
        let is_plain =
            |pair: [char; 2]| !(self.strips && pair.into_iter().any(char::is_whitespace));
        if self.longest == 0 || self.minds_words || known.at + self.longest > known.text.len() {
            return false;
        }
        let (taken, next) = self.tokens_around(known);
        taken <= known.at
            && known.neighbours_of(known.at).is_some_and(is_plain)
            && next.is_some_and(|(rule, found)| found.start == known.at && accept(rule, found))
    }

    /// How far tokens that start before the place may reach, and the first token from the place on.
    fn tokens_around(&self, known: &Surroundings) -> (usize, Option<(&Rule, Range<usize>)>) {
        // One may have begun just out of sight. Which of two that overlap wins is not known either.
        let (mut taken, mut from) = (self.longest - 1, 0);
        loop {
            match self.find(known.text.as_bytes(), from) {
                Some((_, found)) if found.start < known.at => {
                    (taken, from) = (taken.max(found.end), found.start + 1);
                }
                next => return (taken, next),
            }
        }
    }

    /// Whether `text` spells any of them.
    #[inline]
    pub fn are_in(&self, text: &str) -> bool {
        self.longest > 0 && self.find(text.as_bytes(), 0).is_some()
    }

    fn find(&self, text: &[u8], from: usize) -> Option<(&Rule, Range<usize>)> {
        let mut block = from;
        while block < text.len() {
            if let Some(byte) = self.only_first_byte {
                block += memchr::memchr(byte, &text[block..])?;
            }
            let mut likely = self.first_bytes.hits(text, block).all;
            if let Some(second_bytes) = self.second_bytes.as_ref().filter(|_| likely != 0) {
                likely &= second_bytes.hits(text, block + 1).all;
            }
            while likely != 0 {
                let at = block + likely.trailing_zeros() as usize;
                if let Some((len, index)) = self.trie.longest(&text[at..]) {
                    return Some((&self.rules[index as usize], at..at + len));
                }
                likely &= likely - 1;
            }
            block += 64;
        }
        None
    }
}
