//! Hugging Face's tokenizer.json. Versions 1.0 and 2.0 are read; 1.0, which all can open, is written.
//!
//! Each stage has a file, with its reader and its writer side by side.

pub mod bulk;
mod decoder;
mod dialect;
mod lengths;
mod model;
mod normalizer;
mod post_processor;
mod pre_tokenizer;
mod shared;
mod version_2;

use super::{
    added::{self, Numbering, write_token},
    json::{Field, Members, Object, Reader, Value},
    settings::read_settings,
    vocabulary::check_id,
    within::Within,
};
use crate::{
    Result,
    error::bail,
    spec::{AddedToken, Spec},
};
use alloc::vec::Vec;
use bulk::Bulk;

pub use dialect::Dialect;

/// Reads a file into its bulk, and a tree of all its other fields.
#[inline(never)]
pub fn parse(file: &[u8]) -> Result<(Bulk, Value<'_>)> {
    let (mut reader, mut fields, mut bulk) = (Reader::new(file), Members::new(), None);
    reader.open(b'{')?;
    while let Some(key) = reader.key()? {
        let value = if key == "model" && reader.peek() == Some(b'{') {
            let (read, settings) = bulk::read(&mut reader)?;
            bulk = Some(read);
            settings
        } else {
            reader.value()?
        };
        fields.push((key, value));
    }
    reader.finish()?;
    let Some(bulk) = bulk else {
        bail!(
            InvalidFile,
            "this JSON is not a tokenizer.json, which has a \"model\" object, nor a vocab.json, \
             whose values are numbers; a configuration file needs its tokenizer beside it"
        );
    };
    Ok((bulk, Value::Object(fields)))
}

/// Joins the bulk of a file to the tree of all its other fields.
pub fn assemble(file: &Field, bulk: Bulk, dialect: Dialect) -> Result<Spec> {
    let is_version_2 = file.get("version").one_of_or(&[("1.0", false), ("2.0", true)], false)?;
    let mut spec = model::read(&file.get("model"), bulk)?;
    spec.normalizers = normalizer::read(&file.get("normalizer"), dialect)?;
    spec.pre_tokenizers = pre_tokenizer::read(&file.get("pre_tokenizer"))?;
    if is_version_2 {
        version_2::fold(file, &mut spec.pre_tokenizers)?;
        read_settings(&[file.get("role_to_token")], &mut spec.settings)?;
    }
    post_processor::read(&file.get("post_processor"), &mut spec)?;
    spec.decoders = decoder::read(&file.get("decoder"), dialect)?;
    spec.settings.padding = file.get("padding").optional(lengths::read_padding)?;
    spec.settings.truncation = file.get("truncation").optional(lengths::read_truncation)?;
    let settings = &mut spec.settings;
    settings.padding_side = settings.padding.as_ref().map(|it| it.side).unwrap_or_default();
    settings.truncation_side = settings.truncation.map(|it| it.side).unwrap_or_default();

    let mut tokens = Vec::new();
    for token in file.get("added_tokens").items()? {
        let token = added::read_token(&token, false)?;
        check_id(&token.content, token.id)?;
        tokens.push(token);
    }
    if dialect == Dialect::Saved {
        spec.added_tokens = tokens;
    } else {
        // tokenizers ignores the ids in the file, and counts on from the model's tokens.
        let next = spec.vocab.count();
        added::add(&mut spec, tokens, Numbering::From(next)).within("added_tokens")?;
    }
    Ok(spec)
}

/// A tokenizer.json in two parts, so that either can be given more fields.
pub struct Written<'a> {
    /// All but `model`.
    pub stages: Object,
    pub model: Object,
    /// The added tokens that are no part of the model, and that tokenizers numbers otherwise or
    /// must be told are part of it.
    pub misplaced: Vec<&'a AddedToken>,
}

/// Writes a spec that has none of SentencePiece's own components, for Python's tokenizers.
pub fn write(spec: &Spec) -> Result<Written<'_>> {
    // tokenizers numbers added tokens in the order of the list, and has no aliases.
    let added = added::in_id_order(&spec.added_tokens)?;
    let (model, misplaced) = bulk::write(spec, &added, model::write(spec))?;
    Ok(Written { stages: write_stages(spec, &added, Dialect::Tokenizers), model, misplaced })
}

/// All but the bulk, for `to_bytes`.
pub fn describe(spec: &Spec) -> Object {
    let added: Vec<_> = spec.added_tokens.iter().collect();
    write_stages(spec, &added, Dialect::Saved).with("model", &model::write(spec))
}

fn write_stages(spec: &Spec, added: &[&AddedToken], dialect: Dialect) -> Object {
    let with_id = |token: &&AddedToken| {
        write_token(Object::default().with("id", &token.id), token, dialect == Dialect::Tokenizers)
    };
    let added: Vec<_> = added.iter().map(with_id).collect();
    Object::default()
        .with("version", &"1.0")
        .with("truncation", &spec.settings.truncation.as_ref().map(lengths::write_truncation))
        .with("padding", &spec.settings.padding.as_ref().map(lengths::write_padding))
        .with("added_tokens", &added)
        .with("normalizer", &normalizer::write(&spec.normalizers))
        .with("pre_tokenizer", &pre_tokenizer::write(&spec.pre_tokenizers))
        .with("post_processor", &post_processor::write(spec))
        .with("decoder", &spec.decoders.as_deref().map(decoder::write))
}
