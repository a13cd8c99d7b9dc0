//! Where the tokens lie in a stretch of a text.

use super::meter::Meter;
use crate::{Result, TextOptions, Tokens, spec::Side};
use core::ops::Range;

/// The tokens of `text[range]`. Its methods take and give positions in the whole text.
#[derive(Default)]
pub(super) struct Survey {
    pub range: Range<usize>,
    tokens: Tokens,
}

impl Survey {
    /// Looks at `reach` bytes on one `side` of `text[from..]`, and then at more, until they hold
    /// more tokens than the meter has room for or there are no more.
    pub fn take(
        &mut self,
        meter: &mut Meter,
        text: &str,
        from: usize,
        side: Side,
        mut reach: usize,
    ) -> Result<()> {
        let options = TextOptions { offsets: true, ..meter.options };
        loop {
            let len = reach.min(text.len() - from);
            self.range = match side {
                Side::Left => from..text.ceil_char_boundary(from + len),
                Side::Right => text.floor_char_boundary(text.len() - len)..text.len(),
            };
            self.tokens.clear();
            meter.tokenizer.tokenize_into(&text[self.range.clone()], &options, &mut self.tokens)?;
            if self.len() > meter.room || from + len == text.len() {
                return Ok(());
            }
            reach = reach.saturating_mul(4);
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.spans.len()
    }

    /// The number of tokens that end at or before `at`.
    pub fn tokens_before(&self, at: usize) -> usize {
        self.tokens.spans.partition_point(|span| self.range.start + span[1] as usize <= at)
    }

    /// Where the token at `index` starts. Past the last, where the stretch ends.
    pub fn start_of(&self, index: usize) -> usize {
        let span = self.tokens.spans.get(index);
        span.map_or(self.range.end, |span| self.range.start + span[0] as usize)
    }

    /// The text between the first `count` tokens and the rest that belongs to neither alone: a
    /// character that both share, or spaces that the tokenizer drops.
    pub fn gap_after(&self, count: usize) -> Range<usize> {
        let last = self.tokens.spans[..count.min(self.len())].last();
        let end = self.range.start + last.map_or(0, |span| span[1] as usize);
        let start = self.start_of(count);
        end.min(start)..end.max(start)
    }
}
