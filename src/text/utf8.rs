//! Reading characters at byte positions, where an iterator does not fit.

/// Whether `byte` is inside a character and not its first.
#[inline]
pub fn is_continuation(byte: u8) -> bool {
    (byte as i8) < -0x40
}

/// The length of the character that starts with `first`.
#[inline]
pub fn char_len(first: u8) -> usize {
    (0x4322_1111_1111_1111_u64 >> (first >> 4 << 2)) as usize & 7
}

/// The character that starts at `at` of the UTF-8 in `bytes`, and its length.
#[inline(always)]
pub fn char_at(bytes: &[u8], at: usize) -> (char, usize) {
    let first = bytes[at] as u32;
    let more = |i: usize| bytes[at + i] as u32 & 0x3F;
    let (code, len) = match first {
        ..0x80 => (first, 1),
        0x80..0xE0 => ((first & 0x1F) << 6 | more(1), 2),
        0xE0..0xF0 => ((first & 0xF) << 12 | more(1) << 6 | more(2), 3),
        _ => ((first & 7) << 18 | more(1) << 12 | more(2) << 6 | more(3), 4),
    };
    (char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), len)
}
