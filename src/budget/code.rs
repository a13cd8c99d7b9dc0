//! Finds the blocks of source code in any language, by its blank lines and indentation.

use super::outline::{BLOCK, BOUND, LINE, Outline, rows};
use crate::Result;

/// Lines that are indented by more columns all rank alike.
const MAX_INDENT: usize = 32;

/// How a comment, a decorator or an attribute starts. Each describes the line below it.
const DESCRIBES: [&str; 8] = ["//", "/*", "#", "--", ";", "%", "@", "<!--"];

/// The words that go on with a block, or close it, at the indentation of its first line.
const CONTINUES: [&str; 10] =
    ["else", "elif", "elsif", "except", "catch", "finally", "where", "end", "fi", "done"];

pub(super) fn outline(text: &str) -> Result<Outline> {
    let mut outline = Outline::default();
    // Of the last line, or within `/* … */` of the comment's first.
    let (mut indent, mut describes, mut is_in_comment) = (0, false, false);
    for row in rows(text, b" \t") {
        let (content, is_adjacent) = (row.content, row.gap.is_none());
        let word = &content
            [..content.bytes().take_while(|&c| c.is_ascii_alphanumeric() || c == b'_').count()];
        let continues = b")]}{.?:|&".contains(&content.as_bytes()[0])
            || content.starts_with("</")
            || CONTINUES.contains(&word);
        let rank = if is_in_comment || describes && is_adjacent && row.indent >= indent {
            BOUND
        } else if continues || is_adjacent && row.indent > indent {
            LINE
        } else {
            BLOCK + 2 * row.indent.min(MAX_INDENT) as u8 + u8::from(is_adjacent)
        };
        outline.push(&row, rank, false)?;
        if !is_in_comment {
            indent = row.indent;
            describes = DESCRIBES.iter().any(|start| content.starts_with(start));
        }
        is_in_comment = (is_in_comment || content.starts_with("/*")) && !content.contains("*/");
    }
    Ok(outline)
}
