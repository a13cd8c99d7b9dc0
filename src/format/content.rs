//! A file's content, and a name for what often arrives in place of it.

use crate::{
    Result,
    error::{bail, error},
    limits::MAX_FILE_BYTES,
};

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
