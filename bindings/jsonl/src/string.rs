//! The inside of a JSON string, which is nearly all of a data set.

use wide::u8x16;

/// How far past a text's end [`unescape`] may write before it truncates.
pub const OVERRUN: usize = 16;

/// Appends the string that `rest` starts inside to `text`, and moves past its closing quote. On a
/// fault it stops there, and says what it expected.
pub fn unescape(rest: &mut &[u8], text: &mut Vec<u8>) -> Result<(), &'static str> {
    loop {
        copy_plain(rest, text);
        match **rest {
            [b'"', ..] => {
                *rest = &rest[1..];
                return Ok(());
            }
            [b'\\', b'u', ..] => {
                // Some scripts are all escapes, as Python writes them by default.
                while rest.starts_with(b"\\u") {
                    let character = code_point(rest).ok_or("four hex digits after \\u")?;
                    for &byte in character.encode_utf8(&mut [0; 4]).as_bytes() {
                        text.push(byte);
                    }
                }
            }
            [b'\\', letter, ..] => {
                text.push(match letter {
                    b'n' => b'\n',
                    b't' => b'\t',
                    b'r' => b'\r',
                    b'b' => 0x08,
                    b'f' => 0x0C,
                    b'"' | b'\\' | b'/' => letter,
                    _ => return Err("an escape such as \\n or \\\\"),
                });
                *rest = &rest[2..];
            }
            [] | [b'\\' | b'\r'] => return Err("a closing quote"),
            _ => return Err("an escape in place of the control character"),
        }
    }
}

/// Copies up to the next quote, backslash or control character.
#[inline(always)]
fn copy_plain(rest: &mut &[u8], text: &mut Vec<u8>) {
    while let Some(chunk) = rest.first_chunk::<16>() {
        let lanes = u8x16::from_array(*chunk);
        let equal = |lanes: u8x16, byte| lanes.simd_eq(u8x16::splat(byte));
        let stops = equal(lanes, b'"') | equal(lanes, b'\\') | equal(lanes & u8x16::splat(0xE0), 0);
        // Copying all 16 and dropping the excess is one store, where an exact copy is a call.
        text.extend_from_slice(chunk);
        if stops.to_bitmask() != 0 {
            let plain = stops.to_bitmask().trailing_zeros() as usize;
            text.truncate(text.len() - 16 + plain);
            *rest = &rest[plain..];
            return;
        }
        *rest = &rest[16..];
    }
    while let [byte @ (b' '..), after @ ..] = *rest
        && !matches!(byte, b'"' | b'\\')
    {
        text.push(*byte);
        *rest = after;
    }
}

/// Takes one `\uXXXX`, or a surrogate pair of them. Half a pair is U+FFFD, as in `encode`.
fn code_point(rest: &mut &[u8]) -> Option<char> {
    let mut point = code_unit(rest)?;
    *rest = &rest[6..];
    if let 0xD800..0xDC00 = point
        && let Some(low @ 0xDC00..0xE000) = code_unit(rest)
    {
        point = 0x10000 + ((point - 0xD800) << 10) + (low - 0xDC00);
        *rest = &rest[6..];
    }
    Some(char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn code_unit(bytes: &[u8]) -> Option<u32> {
    let digits = bytes.strip_prefix(b"\\u")?.first_chunk::<4>()?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
}
