//! The general regex engine, for patterns that no built-in scanner knows.
//!
//! It is a trait because an engine would triple the size of the wasm module, where the host
//! already has one.

use crate::Result;
use alloc::boxed::Box;
use core::ops::Range;

/// A compiled pattern.
pub trait Regex: Send + Sync {
    /// Reports the byte range of each match in `text`, from left to right, without overlaps.
    fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()>;
}

/// Compiles a pattern in Oniguruma's dialect, which is that of tokenizer.json.
pub type RegexEngine = fn(&str) -> Result<Box<dyn Regex>>;
