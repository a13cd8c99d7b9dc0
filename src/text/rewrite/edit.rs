//! The sparse record of one pass. Between its edits, output and input run byte for byte.

use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Edit {
    /// What was written, as a range of the output. It is empty for a deletion.
    pub written: Span,
    /// Where in the input every byte of that is said to come from.
    pub source: Span,
    /// Where the input goes on afterwards.
    pub resume: u32,
}

/// Turns spans of the output into spans of the input.
pub fn restore(edits: &[Edit], spans: &mut [Span]) {
    let first = spans.first().map_or(0, |span| span[0]);
    let begun = edits.partition_point(|edit| edit.written[0] <= first);
    // Where spans overlap, their starts are still in order, and so are their ends.
    let (mut starts, mut ends) = (Cursor { edits, begun }, Cursor { edits, begun });
    for span in spans {
        let start = starts.source_of(span[0])[0];
        let end = if span[1] > span[0] { ends.source_of(span[1] - 1)[1] } else { start };
        *span = [start, end];
    }
}

struct Cursor<'a> {
    edits: &'a [Edit],
    /// How many edits start at or before the byte that was last asked about.
    begun: usize,
}

impl Cursor<'_> {
    #[inline]
    fn source_of(&mut self, byte: u32) -> Span {
        while self.edits.get(self.begun).is_some_and(|edit| edit.written[0] <= byte) {
            self.begun += 1;
        }
        while let Some(edit) = self.edits.get(self.begun.wrapping_sub(1)) {
            if byte >= edit.written[1] {
                let at = edit.resume + (byte - edit.written[1]);
                return [at, at + 1];
            }
            if byte >= edit.written[0] {
                return edit.source;
            }
            self.begun -= 1;
        }
        [byte, byte + 1]
    }
}

/// How many leading bytes of the output come from the first `head` bytes of the input.
pub fn head_after(edits: &[Edit], head: u32) -> u32 {
    let mut after = head;
    for edit in edits {
        if edit.source[0] >= head {
            return after.min(edit.written[0]);
        }
        after = edit.written[1] + head.saturating_sub(edit.resume);
    }
    after
}
