//! Rewriting text, and finding the way back to the original.
//!
//! A stage makes passes over a whole text. A pass copies nothing until it changes something, and
//! notes its edits only if offsets are wanted.

mod edit;
mod replace_char;
#[cfg(test)]
mod tests;
mod writer;

use crate::{Result, Span};
use alloc::vec::Vec;
use edit::Edit;
use writer::Buffer;

pub(crate) use replace_char::{ESCAPED_SPACE, ReplaceChar};
pub(crate) use writer::{Short, Writer};

/// Holds a stage's output, and what was changed to get it. Reuse one between calls.
#[derive(Clone, Debug, Default)]
pub struct Rewrites {
    /// The output of the last pass that changed anything, if `changed`.
    latest: Buffer,
    spare: Buffer,
    changed: bool,
    offsets: bool,
    /// Those of every pass, back to back.
    edits: Vec<Edit>,
    /// Where the edits of each pass start.
    passes: Vec<usize>,
    head: usize,
    /// Room for a stage's own notes.
    notes: Vec<u32>,
}

impl Rewrites {
    /// Turns spans in the latest output into spans in its input. Offsets must have been asked for.
    ///
    /// Spans may overlap. Whole characters stay whole, and time is linear if the spans are in order.
    pub fn restore(&self, spans: &mut [Span]) {
        let mut edits = &self.edits[..];
        for &first in self.passes.iter().rev() {
            edit::restore(&edits[first..], spans);
            edits = &edits[..first];
        }
    }

    /// The latest output of the stage, given the text that it was applied to.
    #[inline]
    pub fn output<'a>(&'a self, input: &'a str) -> &'a str {
        if self.changed { self.latest.as_str() } else { input }
    }

    /// Whether the latest output is the input itself.
    #[inline]
    pub fn is_verbatim(&self) -> bool {
        !self.changed
    }

    /// How many leading bytes of the latest output come from the first character of the text.
    pub fn head(&self) -> usize {
        self.head
    }

    /// Starts on `text`, whose first `head` bytes come from the first character of the text.
    #[inline]
    pub(crate) fn begin<'a>(&'a mut self, text: &'a str, head: usize, offsets: bool) -> Draft<'a> {
        (self.changed, self.head, self.offsets) = (false, head, offsets);
        self.edits.clear();
        self.passes.clear();
        Draft { input: text, state: self }
    }
}

/// A text on its way through the passes of a stage.
pub(crate) struct Draft<'a> {
    input: &'a str,
    state: &'a mut Rewrites,
}

impl<'a> Draft<'a> {
    /// The text so far.
    #[inline]
    pub fn text(&self) -> &str {
        self.state.output(self.input)
    }

    #[inline]
    pub fn finish(self) -> &'a str {
        self.state.output(self.input)
    }

    /// See [`Rewrites::head`].
    pub fn head(&self) -> usize {
        self.state.head
    }

    /// Counts the first character as part of the head, wherever it came from.
    pub fn extend_head(&mut self) {
        self.state.head = self.state.head.max(1);
    }

    pub fn wants_offsets(&self) -> bool {
        self.state.offsets
    }

    /// What the last pass left in [`Writer::notes`].
    pub fn notes(&self) -> &[u32] {
        &self.state.notes
    }

    /// Makes one pass, and says whether it changed the text.
    pub fn rewrite(&mut self, pass: &mut dyn FnMut(&mut Writer) -> Result<()>) -> Result<bool> {
        let Rewrites { latest, spare, changed, offsets, edits, passes, head, notes } = self.state;
        let text = if *changed { latest.as_str() } else { self.input };
        let first_edit = edits.len();
        notes.clear();
        // The head is followed even without offsets, since ids depend on it.
        let mut writer = Writer::new(text, spare, edits, if *offsets { !0 } else { *head }, notes);
        pass(&mut writer)?;
        if !writer.finish()? {
            edits.truncate(first_edit);
            return Ok(false);
        }
        core::mem::swap(latest, spare);
        *changed = true;
        if edits.len() > first_edit {
            passes.push(first_edit);
            *head = edit::head_after(&edits[first_edit..], *head as u32) as usize;
        }
        Ok(true)
    }
}
