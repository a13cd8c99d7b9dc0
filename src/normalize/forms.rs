//! Unicode's four normal forms: decompose, sort the marks, and maybe compose again.
//!
//! Most characters are normalised alone, through the table. Only one that may move or may merge
//! into the character before it calls for the whole algorithm, on just its own cluster.

use super::char_table::{CharTable, Entry, Rule};
use crate::text::{
    rewrite::Writer,
    unicode::decomposition::{
        UNSTABLE_LEADS, combining_class, compose, composes_backward, decompose,
    },
    utf8::char_at,
};
use alloc::{boxed::Box, string::String, vec::Vec};

/// A note is the combining class of a character that is fine if it is in order, or one of these.
const COMPOSING_STARTER: u8 = 0;
const UNSTABLE: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct Form {
    compatible: bool,
    composed: bool,
}

/// A character of the output.
#[derive(Clone, Copy)]
struct Part {
    c: char,
    class: u8,
    /// How many characters of the input it stands for.
    taken: u8,
}

impl Form {
    pub const NFD: Self = Self { compatible: false, composed: false };
    pub const NFC: Self = Self { compatible: false, composed: true };
    pub const NFKD: Self = Self { compatible: true, composed: false };
    pub const NFKC: Self = Self { compatible: true, composed: true };

    pub fn table(self) -> CharTable {
        let leads = UNSTABLE_LEADS[usize::from(self.compatible) * 2 + usize::from(self.composed)];
        CharTable::new(Box::new(self), leads)
    }

    fn normalize(self, text: &str) -> Vec<Part> {
        let mut parts = Vec::new();
        for c in text.chars() {
            let mut taken = 1;
            decompose(c, self.compatible, &mut |c| {
                parts.push(Part { c, class: combining_class(c), taken });
                taken = 0;
            });
        }
        parts.split_mut(|part| part.class == 0).for_each(sort_marks);
        if self.composed {
            recompose(&mut parts);
        }
        parts
    }
}

impl Rule for Form {
    fn map(&self, c: char, out: &mut String) -> Option<u8> {
        let mut first = None;
        decompose(c, self.compatible, &mut |part| first = first.or(Some(part)));
        let first = first.unwrap_or(c);
        let (class, merges) = (combining_class(first), self.composed && composes_backward(first));
        if class != 0 || merges {
            return Some(if first != c || class != 0 && merges { UNSTABLE } else { class });
        }
        if first == c {
            out.push(c);
        } else {
            self.normalize(c.encode_utf8(&mut [0; 4])).iter().for_each(|part| out.push(part.c));
        }
        None
    }

    fn rewrite_around(
        &self,
        table: &CharTable,
        writer: &mut Writer,
        at: usize,
        note: u8,
    ) -> Option<usize> {
        let text = writer.text;
        if let Some(last) = text[..at].chars().next_back()
            && is_settled(last, table.entry(last), char_at(text.as_bytes(), at).0, note)
        {
            return Some(at);
        }
        let stands_alone = |c| !matches!(table.entry(c), Entry::InContext(_));
        let start = text[..at].rfind(stands_alone).unwrap_or(0);
        let end = text[at..].find(stands_alone).map_or(text.len(), |len| at + len);
        writer.back_up_to(start);
        let parts = self.normalize(&text[start..end]);
        if !parts.iter().map(|part| part.c).eq(text[start..end].chars()) {
            writer.change_at(start);
            parts.iter().for_each(|part| writer.put(part.c, part.taken.into()));
        }
        Some(end)
    }
}

/// Whether `c` stays as it is after `last`. Scripts such as Thai and Hindi are full of these.
fn is_settled(last: char, last_entry: Entry, c: char, note: u8) -> bool {
    match (last_entry, note) {
        (Entry::Replace(_) | Entry::ReplaceLong, _) | (_, UNSTABLE) => false,
        (Entry::Keep | Entry::InContext(COMPOSING_STARTER), COMPOSING_STARTER) => {
            compose(last, c).is_none()
        }
        (Entry::Keep, _) | (_, COMPOSING_STARTER) => true,
        (Entry::InContext(last_class), class) => last_class <= class,
    }
}

/// A stable sort by class, in one sweep per class, of which there are few: linear on a long run.
fn sort_marks(marks: &mut [Part]) {
    if marks.is_sorted_by_key(|mark| mark.class) {
        return;
    }
    let (unsorted, mut sorted, mut done) = (marks.to_vec(), marks.iter_mut(), 0);
    while let Some(class) = unsorted.iter().map(|mark| mark.class).filter(|&c| c > done).min() {
        let next = unsorted.iter().filter(|mark| mark.class == class);
        next.zip(&mut sorted).for_each(|(mark, slot)| *slot = *mark);
        done = class;
    }
}

/// Merges each part into the last starter, unless a part of the same class stands between them.
fn recompose(parts: &mut Vec<Part>) {
    let (mut starter, mut kept): (Option<usize>, usize) = (None, 0);
    for i in 0..parts.len() {
        let part = parts[i];
        if let Some(starter) = starter
            && (starter + 1 == kept || parts[kept - 1].class < part.class)
            && let Some(composite) = compose(parts[starter].c, part.c)
        {
            parts[starter].c = composite;
            parts[starter].taken += part.taken;
            continue;
        }
        if part.class == 0 {
            starter = Some(kept);
        }
        parts[kept] = part;
        kept += 1;
    }
    parts.truncate(kept);
}
