//! Version 2.0 spells `Metaspace` and `ByteLevel` as their parts. This puts them together again.

use super::shared::{PREPENDS, flatten};
use crate::{
    Result,
    format::json::Field,
    spec::{Metaspace, Pattern, PreTokenizer, Prepend, SplitBehavior, patterns},
};
use alloc::vec::Vec;

/// A space before each piece that has none.
const PREFIX_SPACE: Metaspace =
    Metaspace { replacement: ' ', prepend: Prepend::Always, split: false };

pub fn fold(file: &Field, stages: &mut Vec<PreTokenizer>) -> Result<()> {
    let mut front = Vec::new();
    flatten(&file.get("piece_normalizer"), "normalizers", &mut |name, field| {
        let metaspace = match name {
            "PrefixSpace" => PREFIX_SPACE,
            "Metaspace" => {
                let kinds = [("only_space", false), ("any_unicode", true)];
                let prepend = field.get("prepend").one_of(PREPENDS)?;
                if field.get("whitespace_match").one_of(&kinds)? {
                    if prepend != Prepend::Always {
                        return Err(field.get("prepend").unsupported());
                    }
                    front.push(PreTokenizer::WhitespaceSplit);
                }
                let replacement = field.get("replacement").char()?;
                let split = stages.first().is_some_and(|first| starts_words_at(first, replacement));
                stages.drain(..usize::from(split));
                Metaspace { replacement, prepend, split }
            }
            _ => return Err(field.get("type").unsupported()),
        };
        front.push(PreTokenizer::Metaspace(metaspace));
        Ok(())
    })?;
    front.append(stages);
    *stages = front;

    if file.get("model").get("byte_level").flag_or(false)? {
        let use_regex = stages.pop_if(|last| splits_as_gpt2(last)).is_some();
        let add_prefix_space =
            stages.pop_if(|last| matches!(last, PreTokenizer::Metaspace(PREFIX_SPACE))).is_some();
        stages.push(PreTokenizer::ByteLevel { add_prefix_space, use_regex });
    }
    Ok(())
}

fn starts_words_at(stage: &PreTokenizer, mark: char) -> bool {
    matches!(stage, PreTokenizer::Split {
        pattern: Pattern::Literal(text), behavior: SplitBehavior::MergedWithNext, invert: false,
    } if text.parse() == Ok(mark))
}

fn splits_as_gpt2(stage: &PreTokenizer) -> bool {
    matches!(stage, PreTokenizer::Split {
        pattern: Pattern::Regex(regex), behavior: SplitBehavior::Isolated, ..
    } if regex == patterns::GPT2)
}
