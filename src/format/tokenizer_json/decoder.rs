//! `decoder`, both ways.

use super::{
    dialect::Dialect,
    normalizer::{read_charsmap, with_charsmap},
    shared::{
        flatten, read_metaspace, read_pattern, sequence, with_pattern, write_byte_level,
        write_metaspace,
    },
};
use crate::{
    Result,
    format::json::{Field, Object},
    spec::{Decoder, Pattern},
};
use alloc::vec::Vec;

/// How [`Decoder::Trim`] is written, as the `Strip` of tokenizers takes only one character.
const SPACES_AT_ENDS: &str = r"\A[\s\x1c-\x1f]+|[\s\x1c-\x1f]+\z";

pub fn read(field: &Field, dialect: Dialect) -> Result<Option<Vec<Decoder>>> {
    let mut decoders = Vec::new();
    flatten(field, "decoders", &mut |name, field| {
        let string = |key| field.get(key).string();
        decoders.push(match name {
            "ByteLevel" => Decoder::ByteLevel,
            "WordPiece" => Decoder::WordPiece {
                prefix: string("prefix")?,
                cleanup: field.get("cleanup").flag()?,
            },
            "Metaspace" => Decoder::Metaspace(read_metaspace(field)?),
            "BPEDecoder" => Decoder::Bpe { suffix: string("suffix")? },
            "CTC" => Decoder::Ctc {
                pad_token: string("pad_token")?,
                word_delimiter: string("word_delimiter_token")?,
                cleanup: field.get("cleanup").flag()?,
            },
            "Replace"
                if field.get("pattern").get("Regex").as_text() == Some(SPACES_AT_ENDS)
                    && field.get("content").as_text() == Some("") =>
            {
                Decoder::Trim
            }
            "Replace" => {
                Decoder::Replace { pattern: read_pattern(field)?, content: string("content")? }
            }
            "ByteFallback" => Decoder::ByteFallback,
            "Fuse" => Decoder::Fuse,
            "Strip" => Decoder::Strip {
                content: field.get("content").char()?,
                start: field.get("start").integer()?,
                stop: field.get("stop").integer()?,
            },
            "SentencePiece" if dialect == Dialect::Saved => {
                Decoder::SentencePiece { unknown_surface: string("unk_surface")? }
            }
            "Denormalize" if dialect == Dialect::Saved => {
                Decoder::Denormalize(read_charsmap(field)?)
            }
            _ => return Err(field.get("type").unsupported()),
        });
        Ok(())
    })?;
    Ok((!field.is_null()).then_some(decoders))
}

pub fn write(decoders: &[Decoder]) -> Object {
    // No decoder joins tokens with spaces, and an empty sequence with nothing.
    sequence("decoders", decoders.iter().map(write_one).collect())
        .unwrap_or_else(|| Object::typed("Sequence").with("decoders", &Vec::<Object>::new()))
}

fn write_one(decoder: &Decoder) -> Object {
    match decoder {
        Decoder::ByteLevel => write_byte_level(true, true),
        Decoder::WordPiece { prefix, cleanup } => {
            Object::typed("WordPiece").with("prefix", prefix).with("cleanup", cleanup)
        }
        Decoder::Metaspace(metaspace) => write_metaspace(metaspace),
        Decoder::Bpe { suffix } => Object::typed("BPEDecoder").with("suffix", suffix),
        Decoder::Ctc { pad_token, word_delimiter, cleanup } => Object::typed("CTC")
            .with("pad_token", pad_token)
            .with("word_delimiter_token", word_delimiter)
            .with("cleanup", cleanup),
        Decoder::Replace { pattern, content } => {
            with_pattern("Replace", pattern).with("content", content)
        }
        Decoder::ByteFallback => Object::typed("ByteFallback"),
        Decoder::Fuse => Object::typed("Fuse"),
        Decoder::Trim => {
            with_pattern("Replace", &Pattern::Regex(SPACES_AT_ENDS.into())).with("content", &"")
        }
        Decoder::Denormalize(charsmap) => with_charsmap("Denormalize", charsmap),
        Decoder::Strip { content, start, stop } => {
            Object::typed("Strip").with("content", content).with("start", start).with("stop", stop)
        }
        Decoder::SentencePiece { unknown_surface } => {
            Object::typed("SentencePiece").with("unk_surface", unknown_surface)
        }
    }
}
