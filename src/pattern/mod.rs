//! Finding a pattern in text.
//!
//! Literals and single character classes are found here, many bytes at a time. Anything else goes
//! to a general engine, which is a trait because it would triple the size of the wasm module,
//! where the host already has one.

mod byte_set;
mod char_class;
#[cfg(feature = "regex")]
mod fancy;
mod matcher;
mod parse;
pub(crate) mod scan;

use crate::Result;
use alloc::boxed::Box;
use core::ops::Range;

pub(crate) use byte_set::ByteSet;
pub(crate) use char_class::CharClass;
pub(crate) use matcher::Matcher;

/// A compiled pattern.
pub trait Regex: Send + Sync {
    /// Reports the byte range of each match in `text`, from left to right, without overlaps.
    fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()>;
}

/// Compiles a pattern in Oniguruma's dialect, which is that of tokenizer.json.
pub type RegexEngine = fn(&str) -> Result<Box<dyn Regex>>;

/// The [`RegexEngine`] of this build: fancy-regex with the `regex` feature, and else a refusal.
pub fn default_engine(pattern: &str) -> Result<Box<dyn Regex>> {
    #[cfg(feature = "regex")]
    return fancy::compile(pattern);
    #[cfg(not(feature = "regex"))]
    crate::error::bail!(
        Unsupported,
        "the pattern `{pattern}` needs a regex engine; turn on the `regex` feature or supply one"
    )
}
