//! Splits a text into pieces that each fit a budget.

use super::boundary::{first_grapheme, first_word, last_break, last_grapheme, last_word};
use super::{meter::Meter, survey::Survey};
use crate::{Result, error::bail, inputs::likely_bytes, limits::MAX_CHUNKS, spec::Side};
use alloc::vec::Vec;
use core::ops::Range;

/// A survey covers about so many chunks, since its last, partial one must be surveyed again.
const CHUNKS_PER_SURVEY: usize = 16;

/// A piece of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// The number of tokens that it encodes to by itself, as the budget counts them.
    pub count: usize,
}

pub(super) fn chunk<'a>(
    meter: Meter<'a>,
    text: &'a str,
    max_tokens: usize,
    overlap: usize,
) -> Result<Vec<Chunk>> {
    let room = meter.room;
    if overlap >= room {
        bail!(
            InvalidArgument,
            "a chunk has room for {room} tokens of the text and overlap is {overlap}, \
                 so it would never move on; raise maxTokens, or lower overlap"
        );
    }
    let mut chunker = Chunker { text, meter, overlap, survey: Survey::default() };
    let mut chunks = Vec::new();
    // The next chunk starts at `start`, and the last one ended at `done`.
    let (mut start, mut done) = (0, 0);
    while done < text.len() {
        if chunks.len() == MAX_CHUNKS {
            bail!(LimitExceeded, "the text makes over {MAX_CHUNKS} chunks; raise maxTokens");
        }
        match chunker.fill(start, done)? {
            Some(mut chunk) => {
                (start, done) = (chunker.next_start(&chunk.range), chunk.range.end);
                chunk.count += max_tokens - room;
                chunks.push(chunk);
            }
            // What comes next does not fit behind the overlap.
            None if start < done => start = done,
            None => bail!(
                InvalidArgument,
                "the character \"{}\" alone takes more than the {room} tokens that a chunk \
                     has room for; raise maxTokens",
                &text[done..text.ceil_char_boundary(done + 1)]
            ),
        }
    }
    Ok(chunks)
}

struct Chunker<'a> {
    text: &'a str,
    meter: Meter<'a>,
    overlap: usize,
    survey: Survey,
}

impl Chunker<'_> {
    /// The best chunk from `start` that reaches past `done`, if any fits.
    fn fill(&mut self, start: usize, done: usize) -> Result<Option<Chunk>> {
        let (text, room) = (self.text, self.meter.room);
        let first = self.survey_from(start)?;
        let half_full = self.survey.start_of(first + (room + self.overlap) / 2).max(done);
        let shortest = text.ceil_char_boundary(done + 1);
        let mut limit = self.survey.start_of(first + room);
        loop {
            limit = text.floor_char_boundary(limit).max(shortest);
            let end = match best_cut(&text[start..], done - start, half_full - start, limit - start)
            {
                Some(len) => start + len,
                None if start < done => return Ok(None),
                None => limit,
            };
            let count = self.meter.count(&text[start..end])?;
            if count <= room {
                return Ok(Some(Chunk { range: start..end, count }));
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

    /// Where the chunk after `chunk` starts: at most `overlap` tokens back, with a word if it can.
    fn next_start(&self, chunk: &Range<usize>) -> usize {
        if self.overlap == 0 {
            return chunk.end;
        }
        let first = self.survey.tokens_before(chunk.end).saturating_sub(self.overlap);
        let from = self.survey.gap_after(first).end.max(chunk.start + 1) - chunk.start;
        let rest = &self.text[chunk.start..];
        let at = first_word(rest, from, chunk.len());
        chunk.start + at.or_else(|| first_grapheme(rest, from, chunk.len())).unwrap_or(chunk.len())
    }
}

/// The best place after `done` and up to `limit` to end a chunk that starts where `rest` does.
fn best_cut(rest: &str, done: usize, half_full: usize, limit: usize) -> Option<usize> {
    if limit == rest.len() {
        return Some(limit);
    }
    last_break(rest, half_full, limit)
        .or_else(|| last_word(rest, done, limit))
        .or_else(|| last_grapheme(rest, done, limit))
}
