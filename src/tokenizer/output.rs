//! Where the tokens of one text go.

use super::trim::{Spaces, spaces_around};
use crate::{Result, Tokens, reserve::TryGrow};
use alloc::vec::Vec;
use core::ops::Range;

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
