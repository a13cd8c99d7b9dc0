//! Finding a pattern in text.
//!
//! A pattern is parsed once (`syntax`), and goes to the fastest thing that can find it: the scanner
//! for the well-known split patterns (`scan`), a search of 64 bytes at a time for a single class
//! (`char_class`), or else the `general` engine.

mod border;
mod char_class;
mod general;
mod matcher;
pub(crate) mod scan;
mod split_pattern;
mod syntax;
#[cfg(test)]
mod tests;

use crate::Result;
use alloc::boxed::Box;
use core::ops::Range;

pub(crate) use char_class::CharClass;
pub(crate) use matcher::Matcher;
pub(crate) use split_pattern::{SplitPattern, from_tiktoken};

/// No longer called: the crate has its own engine.
pub trait Regex: Send + Sync {
    /// Reports the byte range of each match in `text`, from left to right, without overlaps.
    fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()>;
}

/// No longer called: the crate has its own engine.
pub type RegexEngine = fn(&str) -> Result<Box<dyn Regex>>;

/// No longer called: the crate has its own engine.
pub fn default_engine(_: &str) -> Result<Box<dyn Regex>> {
    unreachable!()
}
