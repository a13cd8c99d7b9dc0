//! `padding` and `truncation`, both ways.

use crate::{
    Result,
    format::{
        json::{Field, Names, Object, name_of},
        settings::SIDES,
    },
    spec::{Side, StoredPadding, StoredTruncation, Truncation},
};

const STRATEGIES: &Names<Truncation> = &[
    ("LongestFirst", Truncation::LongestFirst),
    ("OnlyFirst", Truncation::OnlyFirst),
    ("OnlySecond", Truncation::OnlySecond),
];

pub fn read_padding(field: &Field) -> Result<StoredPadding> {
    Ok(StoredPadding {
        length: field.get("strategy").get("Fixed").optional(Field::integer)?,
        multiple_of: field.get("pad_to_multiple_of").optional(Field::integer)?.filter(|&n| n > 0),
        side: field.get("direction").one_of_or(SIDES, Side::Right)?,
        id: field.get("pad_id").integer()?,
        token: field.get("pad_token").string()?,
        type_id: field.get("pad_type_id").type_id()?,
    })
}

pub fn write_padding(padding: &StoredPadding) -> Object {
    let object = match padding.length {
        Some(length) => {
            Object::default().with("strategy", &Object::default().with("Fixed", &length))
        }
        None => Object::default().with("strategy", &"BatchLongest"),
    };
    object
        .with("direction", &name_of(SIDES, padding.side))
        .with("pad_to_multiple_of", &padding.multiple_of)
        .with("pad_id", &padding.id)
        .with("pad_type_id", &padding.type_id)
        .with("pad_token", &padding.token)
}

pub fn read_truncation(field: &Field) -> Result<StoredTruncation> {
    Ok(StoredTruncation {
        max_length: field.get("max_length").integer()?,
        stride: field.get("stride").integer_or(0)?,
        strategy: field.get("strategy").one_of_or(STRATEGIES, Truncation::LongestFirst)?,
        side: field.get("direction").one_of_or(SIDES, Side::Right)?,
    })
}

pub fn write_truncation(truncation: &StoredTruncation) -> Object {
    Object::default()
        .with("direction", &name_of(SIDES, truncation.side))
        .with("max_length", &truncation.max_length)
        .with("strategy", &name_of(STRATEGIES, truncation.strategy))
        .with("stride", &truncation.stride)
}
