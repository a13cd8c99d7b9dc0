//! Where the tokens of one text go.

use super::trim::{Spaces, spaces_around};
use crate::{Result, Tokens, Words, features::FAMILIES, reserve::TryGrow, text::rewrite::Rewrites};
use alloc::vec::Vec;
use core::ops::Range;

/// Adds the tokens of a text's words, with spans in that text.
pub type EncodeWords<'a> = dyn FnMut(&str, &mut Words, &mut Output) -> Result<()> + 'a;

pub struct Output<'a> {
    pub tokens: &'a mut Tokens,
    pub offsets: bool,
    /// The number of the next word.
    pub word: u32,
    pub noted_spaces: &'a mut Vec<(usize, Spaces)>,
}

impl Output<'_> {
    /// Counts a word, whose tokens are those added since the last.
    #[inline]
    pub fn end_word(&mut self) {
        if self.offsets {
            self.tokens.words.resize(self.tokens.spans.len(), self.word);
            self.word += 1;
        }
    }

    /// Turns the spans from `mark` on, which are in a stage's output, into spans in the text whose
    /// part from `start` was its input.
    #[inline]
    pub fn lead_back(&mut self, mark: usize, rewrites: &Rewrites, start: usize) {
        if self.offsets {
            if FAMILIES {
                rewrites.restore(&mut self.tokens.spans[mark..]);
            }
            self.shift_spans(mark, start);
        }
    }

    /// Moves the spans from `mark` on by `start` bytes.
    #[inline]
    pub fn shift_spans(&mut self, mark: usize, start: usize) {
        if start > 0 {
            let shift = |span: &mut [u32; 2]| *span = span.map(|at| at + start as u32);
            self.tokens.spans[mark..].iter_mut().for_each(shift);
        }
    }

    /// Notes the spaces of each token `id` among those whose spans, in `text`, start at `mark`.
    pub fn note_spaces(&mut self, id: u32, text: &str, mark: usize) {
        let Tokens { ids, spans, .. } = &*self.tokens;
        let latest = ids[ids.len() + mark - spans.len()..].iter().zip(mark..);
        for (_, place) in latest.filter(|&(&other, _)| other == id) {
            let [start, end] = spans[place].map(|at| at as usize);
            self.noted_spaces.push((place, spaces_around(&text[start..end])));
        }
    }

    /// Adds the token that `text[span]` spells, unless its neighbour has taken all of that.
    pub fn push_added(&mut self, id: u32, text: &str, span: Range<usize>) -> Result<()> {
        if span.is_empty() {
            return Ok(());
        }
        self.tokens.make_room(1, self.offsets)?;
        self.tokens.ids.push(id);
        if self.offsets {
            self.noted_spaces
                .try_push((self.tokens.spans.len(), spaces_around(&text[span.clone()])))?;
            self.tokens.spans.push([span.start as u32, span.end as u32]);
        }
        self.end_word();
        Ok(())
    }
}
