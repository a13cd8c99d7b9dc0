//! Tells files apart by their content, and names what often arrives in place of one.

use super::{json::Reader, ranks, saved};
use crate::{
    Result,
    error::{bail, error},
    limits::MAX_FILE_BYTES,
};

/// A kind of file that holds a vocabulary.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Saved,
    TokenizerJson,
    Tekken,
    Ranks,
    SentencePiece,
    VocabJson,
    VocabTxt,
}

const HTML: &str = "an HTML page, not a model's file: check the address, and any sign-in it needs";
const UTF16: &str = "text in UTF-16: save it as UTF-8";
const COMMENT: &str = "headed by a comment, which JSON does not allow: remove it";
const ARCHIVE: &str = "compressed: unpack it first";

/// How each starts, in any letter case, and what to say.
const IMPOSTORS: &[(&[u8], &str)] = &[
    (b"<!doctype html", HTML),
    (b"<html", HTML),
    (b"<head", HTML),
    (b"<!--", HTML),
    (b"version https://git-lfs", "a Git LFS pointer, not the file itself: run `git lfs pull`"),
    (b"```", "in a Markdown fence: keep only what is inside"),
    (b"// ", COMMENT),
    (b"/*", COMMENT),
    (b"\xFF\xFE", UTF16),
    (b"\xFE\xFF", UTF16),
    (b"\x1F\x8B", ARCHIVE),
    (b"PK\x03\x04", ARCHIVE),
];

/// A file without its byte order mark, unless it is plainly not what was meant.
#[inline(never)]
pub fn content(file: &[u8]) -> Result<&[u8]> {
    if file.len() > MAX_FILE_BYTES {
        bail!(
            LimitExceeded,
            "the file is larger than {} MiB, the most allowed",
            MAX_FILE_BYTES >> 20
        );
    }
    let file = file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file);
    let start = file.trim_ascii_start();
    for (mark, what) in IMPOSTORS {
        if start.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark)) {
            bail!(InvalidFile, "this is {what}");
        }
    }
    Ok(file)
}

#[inline(never)]
pub fn text(file: &[u8]) -> Result<&str> {
    str::from_utf8(file).map_err(|fault| {
        let line = file[..fault.valid_up_to()].split(|&byte| byte == b'\n').count();
        error!(InvalidFile, "line {line} is not UTF-8: the file is damaged, or is no tokenizer")
    })
}

/// Each line and its number, whichever way lines end.
pub fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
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
        _ if file.starts_with(b"\n") && has_tags => Format::SentencePiece,
        [b'{', ..] => json_format(file)?,
        _ if ranks::is_row(first_line) => Format::Ranks,
        _ if start.starts_with(b"#version") => {
            bail!(InvalidFile, "this is a merges.txt: give it to fromFiles with its vocab.json")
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
