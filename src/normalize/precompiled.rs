//! A SentencePiece character map, as tokenizers applies it.
//!
//! A grapheme of under six bytes that starts with a key is replaced whole, going by the shortest
//! such key. In any other, each character is looked up alone. So graphemes matter only where a
//! short character joins another.

use super::{
    char_table::{CharTable, Entry, Rule},
    step::Step,
};
use crate::{
    Result,
    table::char_map::CharMap,
    text::{
        rewrite::{Draft, Writer},
        unicode::{is_grapheme_boundary, joins_a_neighbour},
    },
};
use alloc::{boxed::Box, string::String};
use core::ops::Range;

const LONGEST_WHOLE_GRAPHEME: usize = 5;

/// The bits of a note.
const JOINS: u8 = 1;
const IS_KEY: u8 = 2;

pub fn step(bytes: &[u8]) -> Result<Box<dyn Step>> {
    let map = CharMap::new(bytes)?;
    // These lead only ideographs, which join nothing.
    let is_idle = |lead| (0xE4..=0xE9).contains(&lead) && map.child(map.root(), lead).is_none();
    let leads = (0..64).filter(|bit| !is_idle(0xC0 + bit)).fold(0, |leads, bit| leads | 1 << bit);
    Ok(Box::new(Precompiled(CharTable::new(Box::new(map), leads))))
}

struct Precompiled(CharTable);

impl Step for Precompiled {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        let had_head = draft.head() > 0;
        self.0.apply(draft)?;
        // tokenizers does not notice when the first character is deleted, and its ids show that.
        if had_head {
            draft.extend_head();
        }
        Ok(())
    }

    fn can_cut(&self, before: char, after: char) -> bool {
        // After any other character, the pair alone tells whether a grapheme ends.
        !joins_a_neighbour(before)
            && is_grapheme_boundary(&String::from_iter([before, after]), before.len_utf8())
            && !matches!(self.0.entry(after), Entry::InContext(_))
    }
}

impl Rule for CharMap {
    fn map(&self, c: char, out: &mut String) -> Option<u8> {
        let found = self.shortest(c.encode_utf8(&mut [0; 4]).as_bytes());
        let is_key = if found.is_some() { IS_KEY } else { 0 };
        if c == '\r' || joins_a_neighbour(c) {
            return Some(JOINS | is_key);
        }
        let Ok(only) = found.map_or(Ok(c), |(_, new)| new.parse()) else { return Some(IS_KEY) };
        out.push(only);
        None
    }

    fn rewrite_around(
        &self,
        _: &CharTable,
        writer: &mut Writer,
        at: usize,
        note: u8,
    ) -> Option<usize> {
        let (text, own) = (writer.text, writer.char_after(at));
        if note & JOINS != 0 {
            for pair in [writer.char_before(at).start..own.end, at..writer.char_after(own.end).end]
            {
                if pair.len() > own.len()
                    && pair.len() <= LONGEST_WHOLE_GRAPHEME
                    && let Some((grapheme, new)) = self.whole_grapheme(text, pair)
                {
                    writer.back_up_to(grapheme.start);
                    replace(writer, grapheme.clone(), new);
                    return Some(grapheme.end);
                }
            }
        }
        if note & IS_KEY != 0
            && let Some((_, new)) = self.shortest(&text.as_bytes()[own.clone()])
        {
            replace(writer, own, new);
        }
        Some(at)
    }
}

impl CharMap {
    /// The grapheme that begins with `pair` and what it becomes, if it is replaced whole.
    fn whole_grapheme(&self, text: &str, pair: Range<usize>) -> Option<(Range<usize>, &str)> {
        let limit = text.len().min(pair.start + LONGEST_WHOLE_GRAPHEME);
        let (key_len, new) = self.shortest(&text.as_bytes()[pair.start..limit])?;
        let is_boundary = |&at: &usize| text.is_char_boundary(at) && is_grapheme_boundary(text, at);
        let end = (pair.start + 1..limit + 1).find(is_boundary)?;
        let is_whole = end >= pair.end.max(pair.start + key_len) && is_boundary(&pair.start);
        is_whole.then_some((pair.start..end, new))
    }
}

/// New characters take the places of the old in turn. Extra ones come from the last of the old.
fn replace(writer: &mut Writer, range: Range<usize>, new: &str) {
    if new.is_empty() {
        writer.credit_insertion_to(range.start);
        return writer.delete(range);
    }
    let mut left = writer.text[range.clone()].chars().count();
    writer.change_at(range.start);
    for (at, c) in new.char_indices() {
        let taken = if at + c.len_utf8() == new.len() { left } else { left.min(1) };
        writer.put(c, taken);
        left -= taken;
    }
}
