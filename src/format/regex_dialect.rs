//! From the dialect of fancy-regex, which tiktoken and tokenizers 1.0 use, to Oniguruma's.

use crate::{Result, error::bail};
use alloc::{string::String, vec::Vec};

const MAX_PATTERN_BYTES: usize = 1 << 16;

/// Rewrites what means something else to Oniguruma, and refuses what has no counterpart.
pub fn translate(pattern: &str) -> Result<String> {
    let (mut out, mut rest) = (String::new(), pattern);
    // Where the latest thing that a quantifier could repeat starts, and each open group.
    let (mut atom, mut groups, mut classes) = (0, Vec::new(), 0);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest, classes > 0));
        let start = out.len();
        rest = after;
        match token {
            "--" | "~~" | "[:" => {
                bail!(Unsupported, "the pattern has {token} in a class: list its characters")
            }
            "[" | "[^" | "[]" | "[^]" => {
                atom = if classes == 0 { start } else { atom };
                classes += 1;
            }
            "]" if classes > 0 => classes -= 1,
            _ if classes > 0 => {}
            "(" if has_line_flags(rest) => {
                bail!(Unsupported, "the pattern sets the flag m, s or U: spell it without")
            }
            "(" => groups.push(start),
            ")" => atom = groups.pop().unwrap_or(start),
            // `{1,3}+` is possessive to fancy-regex, and a repeat of a repeat to Oniguruma.
            _ if token.starts_with('{') && rest.starts_with('+') => {
                out.insert_str(atom, "(?>");
                out.extend([token, ")"]);
                rest = &rest[1..];
                continue;
            }
            _ => atom = start,
        }
        match token.as_bytes() {
            // Oniguruma's anchors match at each line.
            b"^" if classes == 0 => out.push_str(r"\A"),
            b"$" if classes == 0 => out.push_str(r"\z"),
            [b'\\', b'p' | b'P', _] => out.extend([&token[..2], "{", &token[2..], "}"]),
            [b'\\', b'u', b'{', ..] => out.extend([r"\x", &token[2..]]),
            _ => out.push_str(token),
        }
        if out.len() > MAX_PATTERN_BYTES {
            bail!(LimitExceeded, "the pattern is longer than {MAX_PATTERN_BYTES} bytes");
        }
    }
    Ok(out)
}

/// The length of the escape, counted repeat, class opener or lone character that starts `text`.
fn token_length(text: &str, in_class: bool) -> usize {
    let through_brace = || text.find('}').map_or(text.len(), |at| at + 1);
    let length = match text.as_bytes() {
        [b'\\', b'p' | b'P' | b'x' | b'u', b'{', ..] => through_brace(),
        [b'\\', b'p' | b'P', ..] => 3,
        [b'\\', b'x', ..] => 4,
        [b'\\', b'u', ..] => 6,
        [b'-', b'-', ..] | [b'~', b'~', ..] | [b'[', b':', b'a'..=b'z', ..] if in_class => 2,
        [b'[', b'^', b']', ..] => 3,
        [b'\\', ..] | [b'[', b'^' | b']', ..] => 2,
        [b'{', b'0'..=b'9' | b',', ..] if !in_class => through_brace(),
        _ => 1,
    };
    text.ceil_char_boundary(length.min(text.len()))
}

/// Whether a group that goes on with `text` sets a flag that Oniguruma lacks or reads otherwise.
fn has_line_flags(text: &str) -> bool {
    let flags = text.strip_prefix('?').unwrap_or("").bytes();
    flags.take_while(u8::is_ascii_alphabetic).any(|flag| b"msU".contains(&flag))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::patterns;

    #[test]
    fn translates_what_differs() {
        for (theirs, ours) in [
            (r"^a|\s+$|[$^]|\$", r"\Aa|\s+\z|[$^]|\$"),
            (r"x\p{N}{1,3}+y", r"x(?>\p{N}{1,3})y"),
            (r"(a|[)b]){2}+[^]a[b]]{2,}+", r"(?>(a|[)b]){2})(?>[^]a[b]]{2,})"),
            (r"\pL++\u{1F600}é{3}", r"\p{L}++\x{1F600}é{3}"),
            (patterns::O200K, patterns::O200K),
            (patterns::CL100K, patterns::CL100K),
        ] {
            assert_eq!(translate(theirs).unwrap(), ours);
        }
    }

    #[test]
    fn refuses_what_has_no_counterpart() {
        for pattern in [r"[\w--\d]", "[[:alpha:]]", "(?m)^a", "(?is:.)"] {
            assert_eq!(translate(pattern).unwrap_err().kind(), crate::ErrorKind::Unsupported);
        }
    }
}
