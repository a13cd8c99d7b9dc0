//! A split pattern in tiktoken's dialect, as stages whose patterns are in Oniguruma's.

use crate::{
    Result,
    pattern::{from_tiktoken, scan::Scanner},
    spec::{Pattern, PreTokenizer, SplitBehavior},
};
use alloc::{vec, vec::Vec};

pub fn pre_tokenizers(pattern: &str) -> Result<Vec<PreTokenizer>> {
    let (regex, scanner) = from_tiktoken(pattern)?;
    let bytes = |use_regex| PreTokenizer::ByteLevel { add_prefix_space: false, use_regex };
    if scanner == Some(Scanner::GPT2) {
        return Ok(vec![bytes(true)]);
    }
    // tiktoken keeps only the matches. Where they leave nothing out, that is an ordinary split.
    let (behavior, invert) = match scanner.is_some_and(|scanner| scanner.covers_everything()) {
        true => (SplitBehavior::Isolated, false),
        false => (SplitBehavior::Removed, true),
    };
    Ok(vec![PreTokenizer::Split { pattern: Pattern::Regex(regex), behavior, invert }, bytes(false)])
}
