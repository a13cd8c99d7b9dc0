//! Splitting with the well-known patterns, without a regex engine.
//!
//! The patterns of GPT-2, Llama 3, Qwen, o200k, Tekken and DeepSeek are variations on one theme:
//! a word is a run of letters, digits, symbols or whitespace. A [`Scanner`] holds the variations.
//! It finds the words of 64 bytes at once ([`block`]), and goes [`word`] by word where that
//! cannot tell.

mod block;
mod bytes;
mod recognize;
#[cfg(test)]
mod tests;
mod word;

use crate::Words;
use core::ops::Range;

/// With fewer bytes left than this, classifying a whole block does not pay.
const SHORTEST_BLOCK: usize = 4;

/// One of the well-known split patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scanner {
    family: Family,
    letters: Letters,
    digits: Digits,
    contractions: Contractions,
    /// A run of symbols takes in slashes as well as the line breaks that follow it.
    slashes_follow_symbols: bool,
    /// Whitespace at the very end is one word, line breaks or not.
    final_whitespace_is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    /// Only a space can lead a run, and line breaks are whitespace like any other.
    Gpt2,
    /// Any blank or symbol can lead letters, and line breaks end symbols and whitespace.
    Gpt4,
    /// As `Gpt4`, but only ASCII symbols lead only ASCII letters, and controls are left unmatched.
    DeepSeek,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Letters {
    /// `\p{L}+`
    Plain,
    /// `[\p{L}\p{M}]+`
    WithMarks,
    /// Capitals and then small letters, so that `camelCase` is two words. Marks count as either.
    ByCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Digits {
    Run,
    Single,
    Triples,
    Unmatched,
}

/// What becomes of `'s`, `'t`, `'re`, `'ve`, `'m`, `'ll` and `'d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Contractions {
    Ignored,
    LowerCaseWords,
    Words,
    Suffixes,
}

impl Scanner {
    /// Whether every character of any text is part of a match.
    pub fn covers_everything(&self) -> bool {
        self.family != Family::DeepSeek
    }

    /// Cuts `text[range]` around each match, as if there were no text outside it.
    #[inline(never)]
    pub fn split(&self, text: &str, range: Range<usize>, words: &mut Words) {
        let (text, mut at) = (&text[..range.end], range.start);
        while at < text.len() {
            let mut doubt = at;
            if text.len() - at >= SHORTEST_BLOCK {
                let found = self.scan_block(text, at);
                words.cut_each(at, found.starts);
                let last_start = at + found.starts.ilog2() as usize;
                doubt = found.doubt.map_or(at, |offset| at + offset);
                at = last_start;
            }
            while at <= doubt && at < text.len() {
                at = self.word_end(text, at);
                words.cut(at);
            }
        }
    }
}
