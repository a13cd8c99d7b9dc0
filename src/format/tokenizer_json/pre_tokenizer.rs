//! `pre_tokenizer`, both ways.

use super::shared::{
    flatten, read_metaspace, read_pattern, sequence, with_pattern, write_byte_level,
    write_metaspace,
};
use crate::{
    Result,
    format::json::{Field, Names, Object, name_of},
    spec::{PreTokenizer, SplitBehavior},
};
use alloc::vec::Vec;

const BEHAVIORS: &Names<SplitBehavior> = &[
    ("Removed", SplitBehavior::Removed),
    ("Isolated", SplitBehavior::Isolated),
    ("MergedWithPrevious", SplitBehavior::MergedWithPrevious),
    ("MergedWithNext", SplitBehavior::MergedWithNext),
    ("Contiguous", SplitBehavior::Contiguous),
];

pub fn read(field: &Field) -> Result<Vec<PreTokenizer>> {
    let mut stages = Vec::new();
    flatten(field, "pretokenizers", &mut |name, field| {
        let behavior = || field.get("behavior").one_of_or(BEHAVIORS, SplitBehavior::Isolated);
        stages.push(match name {
            "BertPreTokenizer" => PreTokenizer::Bert,
            "ByteLevel" => PreTokenizer::ByteLevel {
                add_prefix_space: field.get("add_prefix_space").flag()?,
                use_regex: field.get("use_regex").flag_or(true)?,
            },
            "Metaspace" => PreTokenizer::Metaspace(read_metaspace(field)?),
            "Split" => PreTokenizer::Split {
                pattern: read_pattern(field)?,
                behavior: behavior()?,
                invert: field.get("invert").flag_or(false)?,
            },
            "Whitespace" => PreTokenizer::Whitespace,
            "WhitespaceSplit" => PreTokenizer::WhitespaceSplit,
            "Punctuation" => PreTokenizer::Punctuation(behavior()?),
            "Digits" => {
                PreTokenizer::Digits { individual: field.get("individual_digits").flag_or(false)? }
            }
            "CharDelimiterSplit" => PreTokenizer::CharDelimiter(field.get("delimiter").char()?),
            "FixedLength" => match field.get("length").integer_or(5)? {
                0 => return Err(field.get("length").expected("at least 1")),
                length => PreTokenizer::FixedLength(length),
            },
            "UnicodeScripts" => PreTokenizer::UnicodeScripts,
            _ => return Err(field.get("type").unsupported()),
        });
        Ok(())
    })?;
    Ok(stages)
}

pub fn write(stages: &[PreTokenizer]) -> Option<Object> {
    sequence("pretokenizers", stages.iter().map(write_one).collect())
}

fn write_one(stage: &PreTokenizer) -> Object {
    match stage {
        PreTokenizer::Bert => Object::typed("BertPreTokenizer"),
        PreTokenizer::ByteLevel { add_prefix_space, use_regex } => {
            write_byte_level(*add_prefix_space, *use_regex)
        }
        PreTokenizer::Metaspace(metaspace) => write_metaspace(metaspace),
        PreTokenizer::Split { pattern, behavior, invert } => with_pattern("Split", pattern)
            .with("behavior", &name_of(BEHAVIORS, *behavior))
            .with("invert", invert),
        PreTokenizer::Whitespace => Object::typed("Whitespace"),
        PreTokenizer::WhitespaceSplit => Object::typed("WhitespaceSplit"),
        PreTokenizer::Punctuation(behavior) => {
            Object::typed("Punctuation").with("behavior", &name_of(BEHAVIORS, *behavior))
        }
        PreTokenizer::Digits { individual } => {
            Object::typed("Digits").with("individual_digits", individual)
        }
        PreTokenizer::CharDelimiter(c) => Object::typed("CharDelimiterSplit").with("delimiter", c),
        PreTokenizer::FixedLength(length) => Object::typed("FixedLength").with("length", length),
        PreTokenizer::UnicodeScripts => Object::typed("UnicodeScripts"),
    }
}
