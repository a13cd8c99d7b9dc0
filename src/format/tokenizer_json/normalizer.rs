//! `normalizer`, both ways.

use super::{
    dialect::Dialect,
    shared::{flatten, read_pattern, sequence, with_pattern},
};
use crate::{
    Result,
    format::json::{Field, Object},
    spec::{Normalizer, SentencePieceNormalizer},
};
use alloc::vec::Vec;
use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};

pub fn read(field: &Field, dialect: Dialect) -> Result<Vec<Normalizer>> {
    let mut normalizers = Vec::new();
    flatten(field, "normalizers", &mut |name, field| {
        let flag = |key| field.get(key).flag();
        normalizers.push(match name {
            "BertNormalizer" => Normalizer::Bert {
                clean_text: flag("clean_text")?,
                space_chinese: flag("handle_chinese_chars")?,
                strip_accents: field.get("strip_accents").flag_or(flag("lowercase")?)?,
                lowercase: flag("lowercase")?,
            },
            "NFC" => Normalizer::Nfc,
            "NFD" => Normalizer::Nfd,
            "NFKC" => Normalizer::Nfkc,
            "NFKD" => Normalizer::Nfkd,
            "Precompiled" => match read_charsmap(field)? {
                charsmap if charsmap.is_empty() => return Ok(()),
                charsmap => Normalizer::Precompiled(charsmap),
            },
            "Lowercase" => Normalizer::Lowercase,
            "StripAccents" => Normalizer::StripAccents,
            "Strip" => Normalizer::Strip { left: flag("strip_left")?, right: flag("strip_right")? },
            "Replace" => Normalizer::Replace {
                pattern: read_pattern(field)?,
                content: field.get("content").string()?,
            },
            "Prepend" => Normalizer::Prepend(field.get("prepend").string()?),
            "Nmt" => Normalizer::Nmt,
            "ByteLevel" => Normalizer::ByteLevel,
            "SentencePiece" if dialect == Dialect::Saved => {
                let mut protected = Vec::new();
                for piece in field.get("protected").items()? {
                    protected.push(piece.string()?);
                }
                Normalizer::SentencePiece(SentencePieceNormalizer {
                    name: field.get("name").string()?,
                    charsmap: read_charsmap(field)?,
                    protected,
                    add_dummy_prefix: flag("add_dummy_prefix")?,
                    remove_extra_whitespaces: flag("remove_extra_whitespaces")?,
                    escape_whitespaces: flag("escape_whitespaces")?,
                    whitespace_as_suffix: flag("whitespace_as_suffix")?,
                })
            }
            _ => return Err(field.get("type").unsupported()),
        });
        Ok(())
    })?;
    Ok(normalizers)
}

pub fn read_charsmap(component: &Field) -> Result<Vec<u8>> {
    let field = component.get("precompiled_charsmap");
    BASE64.decode(field.text_or("")?).map_err(|_| field.expected("base64"))
}

pub fn with_charsmap(name: &str, charsmap: &[u8]) -> Object {
    Object::typed(name).with("precompiled_charsmap", &BASE64.encode(charsmap))
}

pub fn write(normalizers: &[Normalizer]) -> Option<Object> {
    sequence("normalizers", normalizers.iter().map(write_one).collect())
}

fn write_one(normalizer: &Normalizer) -> Object {
    match normalizer {
        Normalizer::Bert { clean_text, space_chinese, strip_accents, lowercase } => {
            Object::typed("BertNormalizer")
                .with("clean_text", clean_text)
                .with("handle_chinese_chars", space_chinese)
                .with("strip_accents", strip_accents)
                .with("lowercase", lowercase)
        }
        Normalizer::Nfc => Object::typed("NFC"),
        Normalizer::Nfd => Object::typed("NFD"),
        Normalizer::Nfkc => Object::typed("NFKC"),
        Normalizer::Nfkd => Object::typed("NFKD"),
        Normalizer::Precompiled(charsmap) => with_charsmap("Precompiled", charsmap),
        Normalizer::Lowercase => Object::typed("Lowercase"),
        Normalizer::StripAccents => Object::typed("StripAccents"),
        Normalizer::Strip { left, right } => {
            Object::typed("Strip").with("strip_left", left).with("strip_right", right)
        }
        Normalizer::Replace { pattern, content } => {
            with_pattern("Replace", pattern).with("content", content)
        }
        Normalizer::Prepend(prefix) => Object::typed("Prepend").with("prepend", prefix),
        Normalizer::Nmt => Object::typed("Nmt"),
        Normalizer::ByteLevel => Object::typed("ByteLevel"),
        Normalizer::SentencePiece(rules) => with_charsmap("SentencePiece", &rules.charsmap)
            .with("name", &rules.name)
            .with("protected", &rules.protected)
            .with("add_dummy_prefix", &rules.add_dummy_prefix)
            .with("remove_extra_whitespaces", &rules.remove_extra_whitespaces)
            .with("escape_whitespaces", &rules.escape_whitespaces)
            .with("whitespace_as_suffix", &rules.whitespace_as_suffix),
    }
}
