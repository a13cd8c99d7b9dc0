//! Where a scanner cuts, or does not, whatever the rest of the text is.

use super::rules::{Contractions, Digits, Family, Letters, Scanner};
use crate::text::unicode::{Class::*, class};

impl Scanner {
    /// Whether a word ends between these two characters, or `None` if other text has a say.
    ///
    /// Whitespace has one: `\s+(?!\S)` looks ahead, so a run may end elsewhere if the text does.
    pub fn cuts_between(&self, before: char, after: char) -> Option<bool> {
        let is_line_break = |c| matches!(c, '\r' | '\n');
        let is_suffix = after == '\'' && self.contractions == Contractions::Suffixes;
        let cuts = match (class(before), class(after)) {
            (Whitespace, Whitespace) => false,
            (Whitespace, _) => is_line_break(before) && self.family != Family::Gpt2 && after != '/',
            (_, Whitespace) if !is_line_break(after) || self.family == Family::Gpt2 => true,
            // No contraction has a letter without case. By case, where the run began matters.
            (Letter, Letter) if self.letters != Letters::ByCase => return Some(false),
            (Upper | Lower | Letter, Upper | Lower | Letter | Mark) => false,
            (Upper | Lower | Letter, _) => !is_suffix,
            _ if self.digits == Digits::Unmatched => false,
            (Number, Number) => self.digits == Digits::Single,
            (Number, _) | (_, Number) => true,
            _ => false,
        };
        cuts.then_some(true)
    }
}
