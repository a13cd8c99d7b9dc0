//! The one loop behind every normaliser that goes character by character.
//!
//! It skips, 64 bytes at a time, whatever cannot change. For each other character it reads from a
//! table what a [`Rule`] made of it before, so rules can be plain and slow.

use super::step::Step;
use crate::{
    Result,
    text::{
        byte_set::ByteSet,
        rewrite::{Draft, Short, Writer},
        utf8::char_at,
    },
};
use alloc::{boxed::Box, string::String, vec::Vec};
use once_cell::race::OnceBox;

/// Characters whose entries are worked out together, when the first of them is met.
const PAGE: usize = 128;

/// For [`CharTable::new`]: any character may change.
pub const ALL_LEADS: u64 = u64::MAX;

pub trait Rule: Send + Sync {
    /// Writes what `c` becomes. Or, if that depends on its neighbours, returns a note about it.
    fn map(&self, c: char, out: &mut String) -> Option<u8>;

    /// Rewrites the text around the character at `at`, which got `note`. Returns where to go on,
    /// or `None` to give up.
    fn rewrite_around(
        &self,
        _: &CharTable,
        _: &mut Writer,
        _at: usize,
        _note: u8,
    ) -> Option<usize> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Entry {
    Keep,
    Replace(Short),
    /// The replacement does not fit in the table.
    ReplaceLong,
    InContext(u8),
}

pub struct CharTable {
    rule: Box<dyn Rule>,
    /// The first bytes of the characters that are worth looking up.
    candidates: ByteSet,
    pages: Vec<OnceBox<[Entry; PAGE]>>,
    lowercases_ascii: bool,
}

impl CharTable {
    /// `leads` has a bit for each UTF-8 lead byte from 0xC0 on. Characters under the others are kept.
    pub fn new(rule: Box<dyn Rule>, leads: u64) -> Self {
        let mut pages = Vec::new();
        pages.resize_with((char::MAX as usize + 1) / PAGE, OnceBox::new);
        let table = Self { rule, candidates: ByteSet::default(), pages, lowercases_ascii: false };
        let candidates = ByteSet::of_first_bytes(&|byte| match byte {
            ..0x80 => !matches!(table.entry(byte.into()), Entry::Keep),
            _ => leads >> (byte % 64) & 1 != 0,
        });
        Self { candidates, ..table }
    }

    /// For a rule that lower-cases: ASCII capitals are too common to look up one by one.
    pub fn lowercasing_ascii(self) -> Self {
        let is_candidate = |byte: u8| self.candidates.contains(byte) && !byte.is_ascii_uppercase();
        Self { candidates: ByteSet::of_first_bytes(&is_candidate), lowercases_ascii: true, ..self }
    }

    /// For a rule that looks at the neighbours of a character.
    #[inline(never)]
    pub fn entry(&self, c: char) -> Entry {
        self.look_up(c)
    }

    #[inline(always)]
    fn look_up(&self, c: char) -> Entry {
        let number = c as usize / PAGE;
        self.pages[number].get().unwrap_or_else(|| self.fill(number))[c as usize % PAGE]
    }

    #[cold]
    fn fill(&self, number: usize) -> &[Entry; PAGE] {
        let (mut page, mut mapped) = (Box::new([Entry::Keep; PAGE]), String::new());
        for (code, entry) in (number * PAGE..).zip(page.iter_mut()) {
            let Some(c) = char::from_u32(code as u32) else { continue };
            mapped.clear();
            *entry = match self.rule.map(c, &mut mapped) {
                Some(note) => Entry::InContext(note),
                None if mapped == *c.encode_utf8(&mut [0; 4]) => Entry::Keep,
                None => Short::new(&mapped).map_or(Entry::ReplaceLong, Entry::Replace),
            };
        }
        self.pages[number].get_or_init(|| page)
    }

    /// Makes the pass. If the rule gives up, changes nothing and says no.
    pub fn try_apply(&self, draft: &mut Draft) -> Result<bool> {
        if !self.candidates.has_ascii() && !self.lowercases_ascii && draft.text().is_ascii() {
            return Ok(true);
        }
        let mut done = true;
        draft.rewrite(&mut |writer| {
            done = self.rewrite(writer).is_some();
            if !done {
                writer.abandon();
            } else if self.lowercases_ascii {
                writer.lowercase_ascii();
            }
            Ok(())
        })?;
        Ok(done)
    }

    fn rewrite(&self, writer: &mut Writer) -> Option<()> {
        let (bytes, mut resume, mut long) = (writer.text.as_bytes(), 0, String::new());
        for at in self.candidates.positions(bytes, 0) {
            let (c, len) = char_at(bytes, at);
            match self.look_up(c) {
                Entry::Keep => {}
                _ if at < resume => {}
                Entry::Replace(with) => writer.replace_char(at..at + len, with),
                Entry::ReplaceLong => {
                    long.clear();
                    self.rule.map(c, &mut long);
                    writer.replace(at..at + len, &long, at..at + len);
                }
                Entry::InContext(note) => {
                    resume = self.rule.rewrite_around(self, writer, at, note)?
                }
            }
        }
        Some(())
    }
}

impl Step for CharTable {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        self.try_apply(draft).map(drop)
    }

    fn can_cut(&self, _: char, after: char) -> bool {
        match self.entry(after) {
            Entry::Keep | Entry::ReplaceLong => true,
            Entry::Replace(with) => with.len() > 0,
            Entry::InContext(_) => false,
        }
    }
}
