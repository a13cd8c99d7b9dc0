//! GPT-2's printable alphabet for bytes.
//!
//! A byte that prints as Latin-1 stands for itself. The other 68, in order, take the code points
//! from U+0100 on, which is why a space reads `Ġ` and a line feed `Ċ`.

use alloc::vec::Vec;

const CHARS: [char; 256] = {
    let (mut chars, mut byte, mut spare) = (['\0'; 256], 0, 0x100);
    while byte < 256 {
        let prints = matches!(byte, 0x21..=0x7E | 0xA1..=0xAC | 0xAE..=0xFF);
        chars[byte as usize] = char::from_u32(if prints { byte } else { spare }).unwrap();
        spare += !prints as u32;
        byte += 1;
    }
    chars
};

const BYTES: [Option<u8>; 0x144] = {
    let (mut bytes, mut byte) = ([None; 0x144], 0);
    while byte < 256 {
        bytes[CHARS[byte] as usize] = Some(byte as u8);
        byte += 1;
    }
    bytes
};

/// The character that stands for `byte`.
#[inline]
pub fn to_char(byte: u8) -> char {
    CHARS[byte as usize]
}

/// The byte that `c` stands for.
#[inline]
pub fn to_byte(c: char) -> Option<u8> {
    *BYTES.get(c as usize)?
}

/// Appends the bytes that `token` spells. If it leaves the alphabet, appends nothing and says no.
#[inline]
pub fn push_bytes(token: &str, bytes: &mut Vec<u8>) -> bool {
    let before = bytes.len();
    let spelled = token.chars().all(|c| to_byte(c).map(|byte| bytes.push(byte)).is_some());
    if !spelled {
        bytes.truncate(before);
    }
    spelled
}
