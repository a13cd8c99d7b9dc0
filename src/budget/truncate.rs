//! Keeps as much of a text's start, end or both as a budget allows.

use super::boundary::{first_grapheme, last_grapheme};
use super::{meter::Meter, survey::Survey};
use crate::{Result, inputs::likely_bytes, spec::Side};
use alloc::borrow::Cow;

/// Which part of a long text stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// The start.
    Start,
    /// The end.
    End,
    /// Half of the tokens from each end.
    BothEnds,
}

/// What is left of a text. One that fits is all `head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kept<'a> {
    /// The text's start, or nothing.
    pub head: &'a str,
    /// The text's end, or nothing.
    pub tail: &'a str,
}

impl<'a> Kept<'a> {
    /// The two parts joined.
    pub fn text(&self) -> Cow<'a, str> {
        Cow::Borrowed(self.head) + self.tail
    }
}

pub(super) fn truncate<'a>(mut meter: Meter, text: &'a str, keep: Keep) -> Result<Kept<'a>> {
    if meter.count(text)? <= meter.room {
        return Ok(Kept { head: text, tail: "" });
    }
    let (mut start, mut end) = (Survey::default(), Survey::default());
    let reach = likely_bytes(meter.room);
    if keep != Keep::End {
        start.take(&mut meter, text, 0, Side::Left, reach)?;
    }
    if keep != Keep::Start {
        end.take(&mut meter, text, 0, Side::Right, reach)?;
    }

    let mut allowance = meter.room;
    while allowance > 0 {
        let in_tail = match keep {
            Keep::Start => 0,
            Keep::End => allowance,
            Keep::BothEnds => allowance / 2,
        };
        let head = head(text, &start, allowance - in_tail);
        let kept = Kept { head, tail: tail(text, &end, in_tail, head.len()) };
        let count = meter.count(&kept.text())?;
        if count <= meter.room {
            return Ok(kept);
        }
        allowance = allowance.saturating_sub(count - meter.room);
    }
    Ok(Kept { head: "", tail: "" })
}

/// The text of the first `count` tokens.
fn head<'a>(text: &'a str, survey: &Survey, count: usize) -> &'a str {
    let limit = survey.gap_after(count).start;
    &text[..last_grapheme(text, 0, limit).unwrap_or(limit)]
}

/// The text of the last `count` tokens, from no earlier than `from`.
fn tail<'a>(text: &'a str, survey: &Survey, count: usize, from: usize) -> &'a str {
    if count == 0 {
        return "";
    }
    let limit = survey.gap_after(survey.len().saturating_sub(count)).end.max(from);
    &text[first_grapheme(text, limit, text.len()).unwrap_or(limit)..]
}
