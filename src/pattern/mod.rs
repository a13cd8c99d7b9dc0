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

pub(crate) use char_class::CharClass;
pub(crate) use matcher::Matcher;
pub(crate) use split_pattern::{SplitPattern, from_tiktoken};
