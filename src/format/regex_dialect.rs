//! From the dialect of fancy-regex, which tiktoken and tokenizers 1.0 use, to Oniguruma's.

use crate::{Result, pattern::from_tiktoken};
use alloc::string::String;

pub fn translate(pattern: &str) -> Result<String> {
    Ok(from_tiktoken(pattern)?.0)
}
