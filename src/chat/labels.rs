//! Says of each token whose text it holds.

use super::text::{Field, Origin, Text};
use crate::{Result, Tokens, reserve::with_room};
use alloc::vec::Vec;
use core::ops::Range;

/// A conversation's tokens, with what training needs to know of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EncodedChat {
    /// Each token's id.
    pub ids: Vec<u32>,
    /// The message whose content each token holds, or -1 for the template's own.
    pub message_ids: Vec<i32>,
    /// 1 for what the model would have written, and 0 for all else.
    pub assistant_mask: Vec<u8>,
}

/// The stretches of `text` that are a message's, each with its number.
fn contents(text: &Text) -> Vec<(Range<usize>, i32)> {
    let (mut contents, mut previous) = (Vec::new(), None);
    for run in text.runs.iter().filter(|run| run.start < run.end) {
        // A number has no origin. One that follows an argument's name is that argument's value.
        let is_number = run.origin == Origin::Word
            && text.string[run.start..].starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let piece = run.piece().or(previous.take_if(|_| is_number));
        if run.origin != Origin::Template {
            previous = run.piece().filter(|piece| piece.field == Field::Arguments);
        }
        contents.extend(piece.map(|piece| (run.start..run.end, piece.message as i32)));
    }
    contents
}

/// `written` has the assistant's stretches of `text`, in order. A token is in any that it overlaps.
pub fn label(tokens: Tokens, text: &Text, written: &[Range<usize>]) -> Result<EncodedChat> {
    let Tokens { ids, spans, .. } = tokens;
    let (mut message_ids, mut assistant_mask) = (with_room(ids.len())?, with_room(ids.len())?);
    let mut contents = contents(text).into_iter().peekable();
    let mut written = written.iter().filter(|range| !range.is_empty()).peekable();
    let mut previous_end = 0;
    for [start, end] in spans.iter().map(|span| span.map(|at| at as usize)) {
        // Some files trim spaces off their spans, which leaves nothing of a token of spaces.
        let start = if start == end { previous_end.min(start) } else { start };
        previous_end = end;
        while contents.next_if(|(range, _)| range.end <= start).is_some() {}
        while written.next_if(|range| range.end <= start).is_some() {}
        message_ids
            .push(contents.peek().filter(|(range, _)| range.start < end).map_or(-1, |it| it.1));
        assistant_mask.push(written.peek().is_some_and(|range| range.start < end).into());
    }
    Ok(EncodedChat { ids, message_ids, assistant_mask })
}
