//! tiktoken's rank files: a token in base64 and its rank on each line.
//!
//! They become byte-level BPE like any other, with the merges that the ranks imply.

mod assemble;
mod known;
mod merges;
mod pattern;
mod tekken;

use super::{
    added, content, json::Quoted, options::ReadOptions, vocabulary::VocabBuilder, within::Within,
};
use crate::{
    Result,
    error::{bail, error},
    spec::Spec,
};
use assemble::{Speller, assemble};
use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};

pub use tekken::read_tekken;

/// Whether a rank file could start with this line.
pub fn is_row(line: &[u8]) -> bool {
    let row = str::from_utf8(line).ok().and_then(split_row);
    let is_run = matches!(line, [b'!', b' ', b'0'..=b'9', ..]) && line[2..].contains(&b' ');
    is_run || row.is_some_and(|(token, _)| BASE64.decode(token).is_ok())
}

/// A line of the short form that the JavaScript ports of tiktoken use: `! FIRST_RANK TOKEN TOKEN…`.
fn split_run(line: &str) -> Option<(&str, u32)> {
    let (rank, tokens) = line.split_once(' ')?.1.split_once(' ')?;
    Some((tokens, rank.parse().ok()?))
}

fn split_row(line: &str) -> Option<(&str, u32)> {
    let (token, rank) = line.trim_ascii().split_once([' ', '\t'])?;
    Some((token, rank.trim_ascii().parse().ok()?))
}

#[inline(never)]
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Spec> {
    let (mut builder, mut speller) = (VocabBuilder::default(), Speller::default());
    let lines = content::lines(content::text(file)?);
    let split = if file.starts_with(b"! ") { split_run } else { split_row };
    for (number, line) in lines.filter(|(_, line)| !line.trim_ascii().is_empty()) {
        split(line)
            .ok_or_else(|| error!(InvalidFile, "{} must be base64 and a rank", Quoted(line)))
            .and_then(|(tokens, first)| {
                tokens.split_ascii_whitespace().zip(0..).try_for_each(|(token, index)| {
                    builder.insert(speller.spell(token)?, first.saturating_add(index))
                })
            })
            .within(format_args!("line {number}"))?;
    }
    let vocab = builder.finish()?;

    let known = known::recognize(&vocab);
    let Some(pattern) = options.pattern.as_deref().or(known.map(|known| known.pattern)) else {
        bail!(
            InvalidArgument,
            option = "pattern",
            "this rank file is not a known one, and does not say how to split text: give its \
             pattern (tiktoken's pat_str), and its special tokens if it has any"
        );
    };
    let special = match &options.special_tokens {
        Some(tokens) => tokens.iter().map(|(token, id)| added::special(token, *id)).collect(),
        None => known.map(|known| known.special_tokens()).unwrap_or_default(),
    };
    assemble(vocab, pattern, special)
}
