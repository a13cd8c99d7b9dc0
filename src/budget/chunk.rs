//! Splits a text into pieces that each fit a budget.

use super::boundary::{first_grapheme, first_word, last_break, last_grapheme, last_word};
use super::outline::{BLOCK, Heading, Outline, Window};
use super::{code, markdown, meter::Meter, survey::Survey};
use crate::limits::{MAX_CHUNKS, MAX_TEXT_BYTES};
use crate::setters::setters;
use crate::{Result, error::bail, inputs::likely_bytes, reserve::TryGrow, spec::Side};
use alloc::vec::Vec;
use core::ops::Range;

/// A survey covers about so many chunks, since its last, partial one must be surveyed again.
const CHUNKS_PER_SURVEY: usize = 16;

/// A block by itself may take so many tokens fewer than the survey finds, as its edges are respelled.
const EDGE_TOKENS: usize = 2;

/// What a text is written in, which decides where its chunks end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextFormat {
    /// With a paragraph, a sentence or a line, in that order of preference, if that leaves the chunk
    /// at least half full. Otherwise with a word, a grapheme or a character.
    #[default]
    Text,
    /// With a section, a block, a line or a sentence. A heading stays with what follows it, and a
    /// code fence, a table or a list item that fits is not split.
    Markdown,
    /// With a top-level block, a nested one or a line. A comment stays with what follows it.
    Code,
}

/// How to [`chunk`](crate::Tokenizer::chunk).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ChunkOptions {
    /// A chunk repeats at most so many tokens of the one before.
    pub overlap: usize,
    /// What the text is written in.
    pub format: TextFormat,
}

impl ChunkOptions {
    setters! {
        overlap: usize,
        format: TextFormat,
    }
}

/// A piece of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// The number of tokens that it encodes to by itself, as the budget counts them.
    pub count: usize,
    /// In Markdown, the bytes of the titles of the sections that it starts in, outermost first.
    pub headings: Vec<Range<usize>>,
}

pub(super) fn chunk<'a>(
    meter: Meter<'a>,
    text: &'a str,
    max_tokens: usize,
    &ChunkOptions { overlap, format }: &ChunkOptions,
) -> Result<Vec<Chunk>> {
    let room = meter.room;
    if overlap >= room {
        bail!(
            InvalidArgument,
            option = "max_tokens",
            "a chunk has room for {room} tokens of the text and overlap is {overlap}, \
             so it would never move on; raise the budget, or lower overlap"
        );
    }
    let outline = match format {
        TextFormat::Text => Outline::default(),
        _ if text.len() > MAX_TEXT_BYTES => {
            bail!(LimitExceeded, "the text is over {} MiB; pass it in parts", MAX_TEXT_BYTES >> 20)
        }
        TextFormat::Markdown => markdown::outline(text)?,
        TextFormat::Code => code::outline(text)?,
    };
    let mut chunker = Chunker { text, meter, overlap, outline, survey: Survey::default() };
    let mut chunks = Vec::new();
    // The next chunk starts at `start`, and the last one ended at `done`.
    let (mut start, mut done) = (0, 0);
    while done < text.len() {
        if chunks.len() == MAX_CHUNKS {
            bail!(LimitExceeded, option = "max_tokens", "the text makes over {MAX_CHUNKS} chunks");
        }
        match chunker.fill(start, done)? {
            Some((end, count)) => {
                let count = count + max_tokens - room;
                chunks.try_push(Chunk { range: start..end, count, headings: Vec::new() })?;
                (start, done) = (chunker.next_start(start..end)?, end);
            }
            // What comes next does not fit behind the overlap.
            None if start < done => start = done,
            None => bail!(
                InvalidArgument,
                option = "max_tokens",
                "the character \"{}\" alone takes more than the {room} tokens that a chunk has room for",
                &text[done..text.ceil_char_boundary(done + 1)]
            ),
        }
    }
    name_sections(&mut chunks, text, &chunker.outline.headings)?;
    Ok(chunks)
}

/// Gives each chunk the titles of the sections that its first character other than a space is in.
fn name_sections(chunks: &mut [Chunk], text: &str, mut ahead: &[Heading]) -> Result<()> {
    let mut open: [Option<&Heading>; 6] = [None; 6];
    for chunk in chunks {
        let first = chunk.range.end - text[chunk.range.clone()].trim_ascii_start().len();
        while let [next, rest @ ..] = ahead
            && next.at <= first.min(chunk.range.end - 1)
        {
            let level = usize::from(next.level);
            open[level..].fill(None);
            (open[level - 1], ahead) = (Some(next), rest);
        }
        for heading in open.iter().flatten() {
            chunk.headings.try_push(heading.title.clone())?;
        }
    }
    Ok(())
}

struct Chunker<'a> {
    text: &'a str,
    meter: Meter<'a>,
    overlap: usize,
    outline: Outline,
    survey: Survey,
}

impl Chunker<'_> {
    /// The end and the count of the best chunk from `start` that reaches past `done`, if any fits.
    fn fill(&mut self, start: usize, done: usize) -> Result<Option<(usize, usize)>> {
        let (text, room) = (self.text, self.meter.room);
        let first = self.survey_from(start)?;
        let half_full = self.survey.start_of(first + (room + self.overlap) / 2).max(done);
        // Found by trial on real manuals: less makes many small chunks, and more starts few at a heading.
        let long_enough = (room / 3 * 2).saturating_sub(85).max(room / 4);
        let long_enough = self.survey.start_of(first + long_enough);
        let shortest = text.ceil_char_boundary(done + 1);
        let leeway = if self.outline.lines.is_empty() { 0 } else { EDGE_TOKENS };
        let mut limit = self.survey.start_of(first + room + leeway);
        loop {
            limit = text.floor_char_boundary(limit).max(shortest);
            let end = match self.best_cut(Window { start, done, half_full, long_enough, limit })? {
                Some(end) if end > done => end,
                _ if start < done => return Ok(None),
                _ => limit,
            };
            let count = self.meter.count(&text[start..end])?;
            if count <= room {
                return Ok(Some((end, count)));
            }
            if end == shortest {
                return Ok(None);
            }
            // Give up the excess. If the survey knows of no tokens to give up, halve the text.
            let fewer = self.survey.tokens_before(end).saturating_sub(count - room);
            limit = if fewer > first { self.survey.start_of(fewer) } else { done.midpoint(end) };
            limit = limit.min(end - 1);
        }
    }

    /// The best place in `window` to end a chunk.
    fn best_cut(&mut self, window: Window) -> Result<Option<usize>> {
        let Window { start, done, half_full, limit, .. } = window;
        let is_last = limit == self.text.len();
        let section_end =
            self.outline.section_end(self.text, window).filter(|_| !is_last || start > 0);
        if is_last || section_end.is_some() {
            return Ok(section_end.or(Some(limit)));
        }
        if let Some(cut) = self.outline.cut(self.text, window, &mut self.meter)? {
            return Ok(Some(cut));
        }
        // The outline has turned down every line before the one that the limit is in.
        let line = self.outline.line_at(limit - 1).map_or(0, |line| line.at as usize);
        let [done, half_full] = [done, half_full].map(|at| at.max(line) - start);
        let (rest, limit) = (&self.text[start..], limit - start);
        let cut = last_break(rest, half_full, limit)
            .or_else(|| last_word(rest, done, limit))
            .or_else(|| last_grapheme(rest, done, limit));
        Ok(cut.map(|len| start + len).or((line > window.done).then_some(line)))
    }

    /// Makes the survey reach beyond any chunk from `start`, and gives the index of its first token.
    fn survey_from(&mut self, start: usize) -> Result<usize> {
        let (survey, room) = (&mut self.survey, self.meter.room);
        if survey.len() - survey.tokens_before(start) <= room && survey.range.end < self.text.len()
        {
            let reach = likely_bytes(room).saturating_mul(CHUNKS_PER_SURVEY);
            survey.take(&mut self.meter, self.text, start, Side::Left, reach)?;
        }
        Ok(survey.tokens_before(start))
    }

    /// Where the chunk after `chunk` starts: at most `overlap` tokens back.
    fn next_start(&mut self, chunk: Range<usize>) -> Result<usize> {
        let last_line =
            self.outline.line_at(chunk.end).filter(|line| line.at as usize == chunk.end);
        // A section needs nothing of the one before.
        if self.overlap == 0 || last_line.is_some_and(|line| line.rank < BLOCK) {
            return Ok(chunk.end);
        }
        let first = self.survey.tokens_before(chunk.end).saturating_sub(self.overlap);
        let (mut from, rest) = (self.survey.gap_after(first).end, &self.text[chunk.start..]);
        let mut start = chunk.start;
        loop {
            from = from.clamp(start + 1, chunk.end);
            // Code and tables are repeated by whole lines, and prose from a word if it can be.
            let is_prose = self.outline.line_at(from).is_none_or(|line| line.is_prose);
            start = if is_prose || last_line.is_none() {
                let (from, len) = (from - chunk.start, chunk.len());
                let word = first_word(rest, from, len).or_else(|| first_grapheme(rest, from, len));
                chunk.start + word.unwrap_or(len)
            } else {
                self.outline.first_line(from..chunk.end).unwrap_or(chunk.end)
            };
            // By itself, it may take more tokens than it did within the chunk.
            let count = self.meter.count(&self.text[start..chunk.end])?;
            if count <= self.overlap {
                return Ok(start);
            }
            from = self.survey.start_of(self.survey.tokens_before(start) + count - self.overlap);
        }
    }
}
