//! Splitting with the well-known patterns, without a regex engine.
//!
//! The patterns of GPT-2, Llama 3, Qwen, o200k, Tekken and DeepSeek are variations on one theme:
//! a word is a run of letters, digits, symbols or whitespace. A [`Scanner`] holds the variations.
//! It finds the words of 64 bytes at once ([`block`]), and goes [`word`] by word where that
//! cannot tell.

mod block;
mod cuts;
mod recognize;
mod rules;
#[cfg(test)]
mod tests;
mod word;

use crate::Words;
use core::ops::Range;

pub use rules::Scanner;

/// With fewer bytes left than this, classifying a whole block does not pay.
const SHORTEST_BLOCK: usize = 4;

impl Scanner {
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
