//! A split pattern in tiktoken's dialect, as stages whose patterns are in Oniguruma's.

use crate::{
    Result,
    format::regex_dialect::translate,
    spec::{Pattern, PreTokenizer, SplitBehavior, patterns},
};
use alloc::{vec, vec::Vec};

/// tiktoken's faster spellings of the same splits.
const RESPELLINGS: [(&str, &str); 2] = [
    (
        r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
        patterns::GPT2,
    ),
    (
        concat!(
            r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+",
            r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
        ),
        patterns::CL100K,
    ),
];

pub fn pre_tokenizers(pattern: &str) -> Result<Vec<PreTokenizer>> {
    let respelled = RESPELLINGS.iter().find(|(theirs, _)| *theirs == pattern);
    let regex = translate(respelled.map_or(pattern, |(_, ours)| ours))?;
    let bytes = |use_regex| PreTokenizer::ByteLevel { add_prefix_space: false, use_regex };
    if regex == patterns::GPT2 {
        return Ok(vec![bytes(true)]);
    }
    // tiktoken keeps only the matches. Where they leave nothing out, that is an ordinary split.
    let (behavior, invert) = match matches_all_text(&regex) {
        true => (SplitBehavior::Isolated, false),
        false => (SplitBehavior::Removed, true),
    };
    Ok(vec![PreTokenizer::Split { pattern: Pattern::Regex(regex), behavior, invert }, bytes(false)])
}

/// True of the well-known patterns, which Qwen and Tekken vary by dropping these two parts.
fn matches_all_text(regex: &str) -> bool {
    let core =
        |regex: &str| regex.replace("{1,3}", "").replace("(?i:'s|'t|'re|'ve|'m|'ll|'d)?", "");
    [patterns::LLAMA3, patterns::CL100K, patterns::O200K].map(core).contains(&core(regex))
}
