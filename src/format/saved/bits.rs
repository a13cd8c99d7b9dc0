//! A stream of bits, the lowest of each byte first.

use crate::{
    Error, Result,
    error::{bail, error},
    reserve::TryGrow,
};
use alloc::vec::Vec;

/// A number is three bits that choose one of these widths, then that many bits. Each range starts
/// where the last one ends. Common tokens have low ids, so an id in a merge averages 14 bits.
const WIDTHS: [u32; 8] = [7, 9, 10, 11, 12, 14, 16, 21];

const STARTS: [u32; 8] = {
    let (mut starts, mut range) = ([0; 8], 1);
    while range < 8 {
        starts[range] = starts[range - 1] + (1 << WIDTHS[range - 1]);
        range += 1;
    }
    starts
};

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    /// Bits of the last byte that are taken, if it is not full.
    used: u32,
}

impl BitWriter {
    /// Writes the low `width` bits of `value`, at most 32.
    #[inline(never)]
    pub fn bits(&mut self, value: u32, width: u32) {
        let used = self.used;
        let partial = if used > 0 { self.bytes.pop().unwrap_or(0) } else { 0 };
        let joined = u64::from(value) << used | u64::from(partial);
        self.bytes.extend(&joined.to_le_bytes()[..(used + width).div_ceil(8) as usize]);
        self.used = (used + width) % 8;
    }

    #[inline(never)]
    pub fn number(&mut self, number: u32) -> Result<()> {
        let range = STARTS.iter().rposition(|&start| start <= number).unwrap_or(0);
        let offset = number - STARTS[range];
        if offset >> WIDTHS[range] != 0 {
            bail!(LimitExceeded, "a token of {number} bytes is too long to be saved");
        }
        self.bits(offset << 3 | range as u32, 3 + WIDTHS[range]);
        Ok(())
    }
}

#[derive(Clone)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits. No file is large enough to overflow it.
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    #[inline]
    pub fn bits(&mut self, width: u32) -> Result<u32> {
        let value = self.peek() & ((1 << width) - 1);
        self.skip(width).map(|()| value as u32)
    }

    pub fn number(&mut self) -> Result<u32> {
        let (number, width) = first_number(self.peek());
        self.skip(width).map(|()| number)
    }

    /// Two numbers, which one load is wide enough for.
    #[inline(always)]
    pub fn pair(&mut self) -> Result<[u32; 2]> {
        let ahead = self.peek();
        let (first, first_width) = first_number(ahead);
        let (second, second_width) = first_number(ahead >> first_width);
        self.skip(first_width + second_width).map(|()| [first, second])
    }

    #[inline(always)]
    fn skip(&mut self, width: u32) -> Result<()> {
        if self.position + width as usize > self.size() * 8 {
            return Err(malformed());
        }
        self.position += width as usize;
        Ok(())
    }

    /// Keeps the bits from here up to where `end` stands, to read them again later.
    pub fn copy_until(&self, end: &Self) -> Result<BitCopy> {
        let mut bytes = Vec::new();
        bytes.try_extend_from_slice(&self.bytes[self.position / 8..end.position.div_ceil(8)])?;
        Ok(BitCopy { bytes, position: self.position % 8 })
    }

    /// Of the whole stream, in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }
}

/// The number that `bits` start with, and how many bits it takes.
#[inline(always)]
fn first_number(bits: u64) -> (u32, u32) {
    let range = (bits & 7) as usize;
    (STARTS[range] + ((bits as u32 >> 3) & ((1 << WIDTHS[range]) - 1)), 3 + WIDTHS[range])
}

/// A part of a stream, which outlives its file.
pub struct BitCopy {
    bytes: Vec<u8>,
    position: usize,
}

impl BitCopy {
    pub fn reader(&self) -> BitReader<'_> {
        BitReader { bytes: &self.bytes, position: self.position }
    }
}

/// The checksum held, so the file was written wrongly rather than harmed since.
#[cold]
pub fn malformed() -> Error {
    error!(InvalidFile, "this saved tokenizer is malformed: save it again")
}
