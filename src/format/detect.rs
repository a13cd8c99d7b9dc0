//! Tells files apart by their content.

use super::{gguf, json::Reader, ranks, saved};
use crate::{Result, error::bail};

/// A kind of file that holds a vocabulary.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Saved,
    Gguf,
    TokenizerJson,
    Tekken,
    Ranks,
    SentencePiece,
    VocabJson,
    VocabTxt,
}

pub fn format(file: &[u8]) -> Result<Format> {
    let start = file.trim_ascii_start();
    // Minified JSON is all one line.
    let head = &start[..start.len().min(4096)];
    let first_line = head.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    // A protobuf of pieces starts with the byte of a line feed, and soon has tags that text lacks.
    let has_tags = file.iter().take(256).any(|byte| matches!(byte, 0x12..=0x1A));
    Ok(match start {
        [] => bail!(InvalidFile, "the file is empty"),
        _ if file.starts_with(saved::MAGIC) => Format::Saved,
        _ if gguf::is_gguf(file) => Format::Gguf,
        _ if file.starts_with(b"\n") && has_tags => Format::SentencePiece,
        [b'{', ..] => json_format(file)?,
        _ if ranks::is_row(first_line) => Format::Ranks,
        _ if start.starts_with(b"#version") => {
            bail!(InvalidFile, "this is a merges.txt: open it together with its vocab.json")
        }
        _ if first_line.trim_ascii().contains(&b'\t') => bail!(
            InvalidFile,
            "this is a table, such as SentencePiece's .vocab, which does not say how to tokenize: \
             open the .model beside it"
        ),
        _ => Format::VocabTxt,
    })
}

fn json_format(file: &[u8]) -> Result<Format> {
    let mut reader = Reader::new(file);
    reader.open(b'{')?;
    Ok(match reader.key()?.as_deref() {
        Some(_) if reader.at_number() => Format::VocabJson,
        Some("config" | "vocab" | "audio" | "image" | "special_tokens") => Format::Tekken,
        _ => Format::TokenizerJson,
    })
}
