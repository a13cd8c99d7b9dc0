//! Finds what the model would have written in a prompt, on a template that does not say.
//!
//! A turn starts where the prompt for it would end, and ends where the conversation would if it
//! stopped there. Those shorter prompts need not be beginnings of the whole one: Qwen 3's template
//! drops the reasoning of earlier turns. So they are compared only from the last piece of a message
//! that both hold, which is their *anchor*.

use super::{
    markers::Spelling,
    message::Message,
    render::Renderer,
    text::{Field, Piece, Run, Text},
};
use crate::{Result, format::json::Reader};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Stands in for an assistant's turn, to show the header of one.
const PROBE: &str = r#"{"role": "assistant", "content": "probe"}"#;

/// What the names of end-of-turn markers hold.
const END_WORDS: [&str; 4] = ["end", "eos", "eot", "</s>"];

/// A message's text in a prompt, up to that of the next message.
#[derive(Clone)]
struct Extent {
    range: Range<usize>,
    last: Piece,
}

/// The runs that hold the messages' own text, rather than their names and ids.
fn substance(text: &Text) -> impl Iterator<Item = (&Run, Piece)> {
    let pieces = text.runs.iter().filter_map(|run| Some((run, run.piece()?)));
    pieces.filter(|(_, piece)| !matches!(piece.field, Field::Other | Field::PartSyntax))
}

fn extents(text: &Text, count: usize) -> Vec<Option<Extent>> {
    let (mut extents, mut current) = (alloc::vec![None::<Extent>; count], None);
    for (run, last) in substance(text) {
        match &mut extents[last.message as usize] {
            // A call's name may come again with its result.
            Some(_) if last.field == Field::CallName || current != Some(last.message) => continue,
            Some(extent) => *extent = Extent { range: extent.range.start..run.end, last },
            none => *none = Some(Extent { range: run.start..run.end, last }),
        }
        current = Some(last.message);
    }
    extents
}

fn shared_length(a: &str, b: &str) -> usize {
    a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())
}

/// The template's text between the first `count` messages and the rest.
struct Gap {
    count: usize,
    anchor: Option<Piece>,
    range: Range<usize>,
}

pub struct Turns<'a> {
    renderer: &'a Renderer<'a>,
    messages: &'a [Message<'a>],
    text: &'a Text,
    markers: &'a [Spelling],
    extents: Vec<Option<Extent>>,
    /// The marker that opens a turn, if a header has one: `<|im_start|>`.
    opener: Option<&'a str>,
    /// Where a header or a turn ends within a gap. The same text is cut alike, so a long
    /// conversation needs only a few shorter prompts.
    cuts: Vec<(String, usize)>,
}

impl<'a> Turns<'a> {
    pub fn new(
        renderer: &'a Renderer<'a>,
        messages: &'a [Message<'a>],
        text: &'a Text,
        markers: &'a [Spelling],
    ) -> Self {
        let extents = extents(text, messages.len());
        Self { renderer, messages, text, markers, extents, opener: None, cuts: Vec::new() }
    }

    /// From after each assistant's header through its end-of-turn marker, in order.
    pub fn of_assistant(mut self) -> Result<Vec<Range<usize>>> {
        let (messages, mut turns) = (self.messages, Vec::new());
        let is_assistant = |index: usize| messages[index].role() == "assistant";
        let mut asides = substance(self.text).filter(|(_, piece)| {
            is_assistant(piece.message as usize) && piece.field != Field::CallName
        });
        let mut aside = asides.next();
        for index in (0..messages.len()).filter(|&index| is_assistant(index)) {
            let before = self.gap(index);
            let start = self.cut(&before, None)?;
            if turns.is_empty() {
                // The first marker after the user's words closes that turn, and the second opens.
                self.opener = self.markers_in(before.range.start..start).nth(1).map(|it| it.1);
            }
            // Gemma 4's template writes the assistant's words after the results of its calls.
            while let Some((run, _)) = aside.filter(|(run, _)| run.start < start) {
                turns.push(run.start..run.end.min(start));
                aside = asides.next();
            }
            let end = self.cut(&self.gap(index + 1), Some(start))?.max(start);
            turns.push(start..end);
            while aside.is_some_and(|(run, _)| run.end <= end) {
                aside = asides.next();
            }
        }
        turns.extend(aside.into_iter().chain(asides).map(|(run, _)| run.start..run.end));
        Ok(turns)
    }

    fn gap(&self, count: usize) -> Gap {
        let anchor = self.extents[..count].iter().flatten().next_back();
        let start = anchor.map_or(0, |extent| extent.range.end);
        let mut later = self.extents[count..].iter().flatten().map(|extent| extent.range.start);
        let end = later.find(|&end| end >= start).unwrap_or(self.text.len());
        Gap { count, anchor: anchor.map(|extent| extent.last), range: start..end }
    }

    /// Where in `gap` the turn that began at `turn_start` ends, or with none, where a header does.
    fn cut(&mut self, gap: &Gap, turn_start: Option<usize>) -> Result<usize> {
        // Counters and times change the text, but not where it is cut.
        let mut key =
            self.text.string[gap.range.clone()].replace(|c: char| c.is_ascii_digit(), "0");
        let first = gap.anchor.map_or(0, |piece| piece.message as usize);
        key.extend(self.messages[first..gap.count].iter().map(Message::role));
        key.push(if turn_start.is_some() { '<' } else { '>' });
        if let Some((_, length)) = self.cuts.iter().find(|(seen, _)| *seen == key) {
            return Ok(gap.range.start + length);
        }
        let end = match turn_start {
            Some(start) => self.end_of_turn(gap, start),
            None => self.end_of_header(gap)?,
        };
        self.cuts.push((key, end - gap.range.start));
        Ok(end)
    }

    /// What stands for `gap` in a prompt of other `messages`.
    fn tail(&self, gap: &Gap, messages: &[Message], generation_prompt: bool) -> Result<String> {
        let text = self.renderer.render(messages, generation_prompt)?;
        let anchor = substance(&text).filter(|&(_, piece)| Some(piece) == gap.anchor).last();
        let start = anchor.map_or(0, |(run, _)| run.end);
        let next = substance(&text)
            .find(|(run, it)| run.start >= start && it.message as usize >= gap.count);
        Ok(text.string[start..next.map_or(text.len(), |(run, _)| run.start)].into())
    }

    /// The tails of the conversation up to `gap`, with the generation prompt and without.
    fn tails(&self, gap: &Gap) -> [Option<String>; 2] {
        [true, false].map(|prompt| self.tail(gap, &self.messages[..gap.count], prompt).ok())
    }

    /// The template's own markers in a `range` of the prompt.
    fn markers_in(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let (markers, text) = (self.markers, self.text);
        let first = markers.partition_point(|marker| marker.range.start < range.start);
        let within = markers[first..].iter().take_while(move |it| it.range.end <= range.end);
        within
            .filter(|it| it.is_authored)
            .map(|it| (it.range.clone(), &text.string[it.range.clone()]))
    }

    /// How far `gap` agrees with `tail`, in whole markers.
    fn agreement(&self, gap: &Gap, tail: &str) -> usize {
        let end = gap.range.start + shared_length(&self.text.string[gap.range.clone()], tail);
        let split = self.markers_in(gap.range.clone()).find(|(range, _)| range.contains(&end));
        split.map_or(end, |(range, _)| range.start)
    }

    fn end_of_header(&self, gap: &Gap) -> Result<usize> {
        let [open, closed] = self.tails(gap);
        let end = open.as_deref().map_or(gap.range.start, |tail| self.agreement(gap, tail));
        let length = end - gap.range.start;
        let is_whole = open.as_ref().is_some_and(|tail| tail.len() == length) && open != closed;
        if is_whole || closed.is_some_and(|tail| length > tail.len()) {
            return Ok(end);
        }
        // There is no generation prompt, or this turn does not begin with it. A plain turn shows
        // the header instead. Another after it keeps it from being treated as the last.
        let (before, rest) = self.messages.split_at(gap.count);
        let (json, index) = (Reader::parse_object(PROBE.as_bytes())?, gap.count as u32);
        let probe = Message { shape: rest[0].shape, ..Message::new(&json, index) };
        let mut messages = [before, &[probe]].concat();
        let next = rest.iter().find(|message| message.role() == "user");
        messages.extend(next.map(|&next| Message { index: index + 1, ..next }));
        Ok(end.max(self.agreement(gap, &self.tail(gap, &messages, false)?)))
    }

    fn end_of_turn(&self, gap: &Gap, turn_start: usize) -> usize {
        let tails = self.tails(gap);
        let start = turn_start.clamp(gap.range.start, gap.range.end);
        let agreements = tails.iter().flatten().map(|tail| self.agreement(gap, tail));
        let mut end = agreements.min().unwrap_or(start).max(start);
        let goes_on = tails[1].as_ref().is_none_or(|tail| {
            tail.get(end - gap.range.start..).is_some_and(|rest| !rest.trim().is_empty())
        });
        // Some templates open the next turn whatever they are asked, and that is no one's text.
        let opening = self.markers_in(start..end).find(|&(_, name)| Some(name) == self.opener);
        end = opening.map_or(end, |(range, _)| range.start);

        // The last turn may be closed by another marker than this one is, or by none.
        let is_end = |name: &str| END_WORDS.iter().any(|it| name.to_ascii_lowercase().contains(it));
        let mut last = self.markers_in(start..end).last().map(|(_, name)| name);
        for (range, name) in self.markers_in(end..gap.range.end) {
            let is_next = self.text.string[end..range.start].trim().is_empty();
            let closes = is_next && is_end(name) && !last.is_some_and(is_end);
            if Some(name) == self.opener || !(closes || last.is_none() && goes_on) {
                break;
            }
            (end, last) = (range.end, Some(name));
        }
        // Whitespace after the last marker only parts the turns. With no marker, it ends this one.
        if last.is_some() { start + self.text.string[start..end].trim_end().len() } else { end }
    }
}

/// What the template's `{% generation %}` blocks wrote.
pub fn generated(text: &Text) -> Vec<Range<usize>> {
    text.runs.iter().filter(|run| run.generated).map(|run| run.start..run.end).collect()
}
