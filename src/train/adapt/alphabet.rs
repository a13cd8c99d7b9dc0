//! Chooses the characters that a vocabulary still needs a token for.

use super::model::{has_byte_fallback, marks};
use crate::{
    Result, Spec,
    spec::{Normalizer, PreTokenizer},
    text::byte_level,
    train::{
        counts::WordCounts,
        spans::SPACE,
        spelling::{CharArray, common_chars},
        steps::Pace,
        vocabulary::Vocabulary,
    },
};
use alloc::{format, string::String, vec::Vec};

/// The places in a word that a character is seen in are bits, numbered by these two flags.
const CONTINUES: u8 = 1;
const ENDS: u8 = 2;

/// The new tokens of one character, the commonest first, each with the marks of its place in a word.
///
/// Unless a `coverage` is asked for, the rarest make way for the size of the vocabulary.
pub(super) async fn missing_chars(
    spec: &Spec,
    vocabulary: &Vocabulary,
    words: &WordCounts,
    coverage: Option<f64>,
    is_extension: bool,
    pace: &Pace,
) -> Result<Vec<String>> {
    let has_fallback = has_byte_fallback(&spec.model);
    let is_byte_level = spec.normalizers.contains(&Normalizer::ByteLevel)
        || spec.pre_tokenizers.iter().any(|stage| matches!(stage, PreTokenizer::ByteLevel { .. }));
    let mut places = CharArray::new(0_u8);
    let mut chars: Vec<char> = Vec::new();
    if is_byte_level && !is_extension {
        chars.extend(('!'..'\u{200}').filter(|&c| byte_level::to_byte(c).is_some()));
        chars.iter().for_each(|&c| *places.entry(c) = u8::MAX);
    } else {
        let coverage = coverage.unwrap_or(if has_fallback { 0.9995 } else { 1.0 });
        chars.extend(common_chars(words, coverage, pace).await.iter().map(|&(c, _)| c));
        // Spelled in bytes, it would not decode as a space.
        chars.sort_by_key(|&c| c != SPACE);
        // A token for a line break would save nothing, and replace one that the model knows well.
        chars.retain(|c| !(is_extension && has_fallback && c.is_ascii()));
        for (word, _) in words.iter() {
            for (at, c) in word.char_indices() {
                let is_last = at + c.len_utf8() == word.len();
                *places.entry(c) |=
                    1 << (u8::from(at > 0) * CONTINUES + u8::from(is_last) * ENDS) | 1;
            }
            pace.worked(word.len()).await;
        }
    }

    let (prefix, suffix) = marks(&spec.model);
    let mut tokens: Vec<String> = Vec::new();
    for c in chars {
        let first = tokens.len();
        for place in (0..4).filter(|place| places.get(c) >> place & 1 == 1) {
            let mark = |flag, mark| if place & flag == 0 { "" } else { mark };
            let token = format!("{}{c}{}", mark(CONTINUES, prefix), mark(ENDS, suffix));
            if !vocabulary.contains(&token) && !tokens[first..].contains(&token) {
                tokens.push(token);
            }
        }
    }
    if is_byte_level && !is_extension {
        vocabulary.require_room(tokens.len(), "the bytes")?;
    } else if coverage.is_some() {
        vocabulary
            .require_room(tokens.len(), "characters; a lower character coverage needs fewer")?;
    }
    // Where bytes can spell the rest, half of the room is kept for longer tokens.
    let shares = if has_fallback && !is_byte_level && coverage.is_none() { 2 } else { 1 };
    tokens.truncate(vocabulary.room().div_ceil(shares));
    Ok(tokens)
}
