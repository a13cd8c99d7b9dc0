//! The structure of Markdown or code, as a rank for the start of each line: the lower, the better
//! a place it is to cut. A line starts a *part*, which runs until a line of its rank or a lower one.

use super::meter::Meter;
use crate::{Result, reserve::TryGrow};
use alloc::vec::Vec;
use core::ops::Range;

/// A block at the top level. Headings rank below it, by their level, and nested blocks above.
pub(super) const BLOCK: u8 = 7;
/// A line that only continues a block.
pub(super) const LINE: u8 = 100;
/// A line that belongs with the one before it, such as the first under a heading.
pub(super) const BOUND: u8 = LINE + 1;

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub at: u32,
    pub rank: u8,
    /// It is running text, which may as well be cut at a sentence.
    pub is_prose: bool,
}

pub(super) struct Heading {
    pub at: usize,
    pub level: u8,
    pub title: Range<usize>,
}

/// Where a chunk may end: after `done`, and up to `limit`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// Where the chunk starts. From here to `done` it repeats the one before.
    pub start: usize,
    pub done: usize,
    pub half_full: usize,
    /// A section that reaches past here needs no other beside it.
    pub long_enough: usize,
    pub limit: usize,
}

impl Window {
    /// Where the new text starts, after any blank lines.
    fn content(&self, text: &str) -> usize {
        self.limit - text[self.done..self.limit].trim_ascii_start().len()
    }
}

/// Plain text has an empty one.
#[derive(Default)]
pub(super) struct Outline {
    /// Every line with content, and the first of each run of blank ones.
    pub lines: Vec<Line>,
    pub headings: Vec<Heading>,
}

/// A line with content.
pub(super) struct Row<'a> {
    pub at: usize,
    /// Where the blank lines before it start, if there are any.
    pub gap: Option<usize>,
    /// The indentation in columns, and as it is spelled.
    pub indent: usize,
    pub margin: &'a str,
    /// The rest, without the line break.
    pub content: &'a str,
}

/// The lines of `text` that hold more than the ASCII characters of `margin`.
pub(super) fn rows<'a>(text: &'a str, margin: &'static [u8]) -> impl Iterator<Item = Row<'a>> {
    let mut end = 0;
    core::iter::from_fn(move || {
        let start = end;
        while end < text.len() {
            let at = end;
            end = memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |n| at + n + 1);
            let line = text[at..end].trim_ascii_end();
            let line = line.strip_prefix('\u{FEFF}').unwrap_or(line);
            if let Some(width) = line.bytes().position(|byte| !margin.contains(&byte)) {
                let (margin, content) = line.split_at(width);
                let step = |column, byte| if byte == b'\t' { column | 3 } else { column } + 1;
                let (gap, indent) = ((start < at).then_some(start), margin.bytes().fold(0, step));
                return Some(Row { at, gap, indent, margin, content });
            }
        }
        None
    })
}

impl Outline {
    pub fn push(&mut self, row: &Row, rank: u8, is_prose: bool) -> Result<()> {
        // A block may fit when the blank lines after it do not.
        if let Some(at) = row.gap {
            self.lines.try_push(Line { at: at as u32, rank: rank.max(BLOCK), is_prose: true })?;
        }
        self.lines.try_push(Line { at: row.at as u32, rank, is_prose })
    }

    /// The number of lines that start at or before `at`.
    #[inline(never)]
    fn lines_through(&self, at: usize) -> usize {
        self.lines.partition_point(|line| line.at as usize <= at)
    }

    /// The line that `at` is in.
    pub fn line_at(&self, at: usize) -> Option<Line> {
        self.lines[..self.lines_through(at)].last().copied()
    }

    /// The first heading in `window` that a chunk should not run past, though there is room.
    ///
    /// A chunk is best about one thing, and its headings should hold for all of it. So the rest of a
    /// long section is not joined to the next, and a section only to its siblings, if it is short.
    pub fn section_end(&self, text: &str, window: Window) -> Option<usize> {
        let first = self.lines_through(window.content(text));
        let own = self.lines[..first].last()?.rank.min(BLOCK);
        let ends = |line: &&Line| {
            let is_long = line.at as usize > window.long_enough;
            // A few lines above the first heading are no section.
            line.rank < own && (window.start > 0 || is_long)
                || line.rank == own && own < BLOCK && is_long
        };
        let end = self.lines[first..self.lines_through(window.limit)].iter().find(ends);
        end.map(|line| line.at as usize)
    }

    /// The best start of a line to end a chunk at, or `None` if it must end inside a line.
    /// `window.done` means that the next part should have a chunk to itself, with no overlap.
    ///
    /// That is the last line of the lowest rank. If it leaves the chunk less than half full, and the
    /// part that it starts has to be split anyway, the same choice is made within that part.
    pub fn cut(&self, text: &str, window: Window, meter: &mut Meter) -> Result<Option<usize>> {
        let Window { start, done, half_full, limit, .. } = window;
        let (lines, end) = (&self.lines, self.lines_through(limit));
        let mut fits = |from: usize, rank: u8| -> Result<bool> {
            let next = lines[end..].iter().find(|line| line.rank < rank);
            let part = &text[from..next.map_or(text.len(), |line| line.at as usize)];
            Ok(meter.count(part)? <= meter.room)
        };
        let content = window.content(text);
        let (mut cut, mut next) = (done, self.lines_through(content));
        while next > 0 {
            let best = (next..end).rev().min_by_key(|&index| lines[index].rank);
            let (outer, inner) = (lines[next - 1].rank, best.map_or(BOUND, |at| lines[at].rank));
            let is_good = cut > half_full || inner == BOUND || outer < BLOCK && inner >= BLOCK;
            // Only a part that starts here is measured, so that a long one is measured once.
            let starts_part = cut > start && cut <= lines[next - 1].at as usize && outer < inner;
            if cut > done && is_good || starts_part && fits(cut, inner)? {
                return Ok(Some(cut));
            }
            let Some(best) = best.filter(|_| inner < BOUND) else { break };
            (cut, next) = (lines[best].at as usize, best + 1);
        }
        // All is bound together. To part it is still better than to split a line of code.
        Ok(match self.line_at(limit) {
            Some(Line { at, is_prose: false, .. }) if at as usize > content => {
                fits(at as usize, u8::MAX)?.then_some(at as usize)
            }
            _ => None,
        })
    }

    /// The first line in `range` that an overlap may start with: none of a part that has ended.
    pub fn first_line(&self, range: Range<usize>) -> Option<usize> {
        let lines = &self.lines[self.lines_through(range.start - 1)..self.lines_through(range.end)];
        let rank = lines.last()?.rank.max(BLOCK);
        let first = lines.iter().find(|line| line.rank <= rank && !line.is_prose);
        first.map(|line| line.at as usize)
    }
}
