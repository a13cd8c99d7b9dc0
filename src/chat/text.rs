//! Text that knows who wrote each of its bytes: the template, or which part of which message.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Who wrote some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The template's source, or a named token such as `bos_token`.
    Template,
    /// A role, a number or a one-word variable. It may complete a marker, as in `<|` + role + `|>`.
    Word,
    /// One of the tools or of the documents.
    Listed(List, u32),
    /// Other variables, and whatever could not be followed.
    Data,
    /// A piece of a message, and the way in which it was printed.
    Message(Piece, Form),
}

/// What a template is given beside the messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Tools,
    Documents,
}

impl List {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Documents => "documents",
        }
    }
}

/// One piece of one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub message: u32,
    pub field: Field,
    /// Which part of the content or which tool call, or else 0.
    pub item: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Content,
    Reasoning,
    CallName,
    Arguments,
    /// The keys and the `type` of a part, which no prompt should show.
    PartSyntax,
    /// Names, ids and all else.
    Other,
}

/// How a string came into the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Verbatim = 1,
    /// Quoted by `tojson`.
    Json = 2,
    /// Quoted within a list or a dict, as Python prints those.
    Repr = 4,
}

/// A stretch of one origin. It is empty where an empty message was printed.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub origin: Origin,
    /// It lies in a `{% generation %}` block.
    pub generated: bool,
}

impl Run {
    pub fn piece(&self) -> Option<Piece> {
        match self.origin {
            Origin::Message(piece, _) => Some(piece),
            _ => None,
        }
    }
}

/// A string, and the runs that cover it in order.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub string: String,
    pub runs: Vec<Run>,
}

impl Text {
    pub fn new(string: &str, origin: Origin) -> Self {
        let mut text = Self::default();
        text.push(string, origin);
        text
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn push(&mut self, string: &str, origin: Origin) {
        self.push_run(string, origin, false);
    }

    fn push_run(&mut self, string: &str, origin: Origin, generated: bool) {
        let start = self.len();
        self.string.push_str(string);
        let end = self.len();
        match self.runs.last_mut() {
            Some(last) if last.origin == origin && last.generated == generated => last.end = end,
            _ if start == end && !matches!(origin, Origin::Message(..)) => {}
            _ => self.runs.push(Run { start, end, origin, generated }),
        }
    }

    /// Appends all of a `string` that has these `runs`.
    pub fn append(&mut self, string: &str, runs: &[Run]) {
        for run in runs {
            self.push_run(&string[run.start..run.end], run.origin, run.generated);
        }
    }

    /// Appends a `range` of `other`.
    pub fn append_range(&mut self, other: &Text, range: Range<usize>) {
        for run in other.runs_touching(range.clone()) {
            let shared = run.start.max(range.start)..run.end.min(range.end);
            // A message that is cut to nothing still leaves its empty run.
            if !shared.is_empty() || range.is_empty() || run.start == run.end {
                self.push_run(&other.string[shared], run.origin, run.generated);
            }
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Text {
        let mut text = Self::default();
        text.append_range(self, range);
        text
    }

    /// The runs that overlap `range` or border on it.
    pub fn runs_touching(&self, range: Range<usize>) -> impl Iterator<Item = &Run> {
        let first = self.runs.partition_point(|run| run.end < range.start);
        self.runs[first..].iter().take_while(move |run| run.start <= range.end)
    }

    /// Rewrites each character. `write` also gets the one before it.
    pub fn map(&self, write: &dyn Fn(&mut String, char, Option<char>)) -> Text {
        let (mut text, mut buffer, mut previous) = (Self::default(), String::new(), None);
        for run in &self.runs {
            buffer.clear();
            for c in self.string[run.start..run.end].chars() {
                write(&mut buffer, c, previous.replace(c));
            }
            text.push_run(&buffer, run.origin, run.generated);
        }
        text
    }
}
