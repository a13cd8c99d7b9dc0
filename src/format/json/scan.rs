//! Shortcuts through the plain parts of JSON, which are nearly all of a vocabulary.

use wide::u8x16;

/// Bytes that are checked at a time.
const STRETCH: usize = 1 << 16;

/// How many bytes come before the first of which `stops` sets the lane. It leaves out the last few.
#[inline(always)]
fn count_until(bytes: &[u8], stops: impl Fn(u8x16) -> u8x16) -> usize {
    let mut count = 0;
    while let Some(&lanes) = bytes[count..].first_chunk() {
        match stops(u8x16::from_array(lanes)).to_bitmask() {
            0 => count += 16,
            found => return count + found.trailing_zeros() as usize,
        }
    }
    count
}

/// The length of the indentation that `bytes` start with, or of most of it.
#[inline(always)]
pub fn indentation(bytes: &[u8]) -> usize {
    count_until(bytes, |lanes| !(equal(lanes, b' ') | equal(lanes, b'\n')))
}

/// The length of the string that `bytes` start inside, unless it has an escape or a fault.
#[inline(always)]
pub fn plain_string(bytes: &[u8]) -> Option<usize> {
    let is_control = |lanes| equal(lanes & u8x16::splat(0xE0), 0);
    let len =
        count_until(bytes, |lanes| equal(lanes, b'"') | equal(lanes, b'\\') | is_control(lanes));
    (bytes.get(len) == Some(&b'"')).then_some(len)
}

/// The value and length of the number that `bytes` start with, if it is a small whole one.
#[inline(always)]
pub fn plain_integer(bytes: &[u8]) -> Option<(u32, usize)> {
    let mut value = 0;
    for (len, &byte) in bytes.iter().take(9).enumerate() {
        match byte {
            b'0'..=b'9' if value > 0 || len == 0 => value = value * 10 + u32::from(byte - b'0'),
            b',' if len > 0 => return Some((value, len)),
            _ => break,
        }
    }
    None
}

#[inline(always)]
fn equal(lanes: u8x16, byte: u8) -> u8x16 {
    lanes.simd_eq(u8x16::splat(byte))
}

/// A stretch of a file that is known to be UTF-8. Checking many short strings at once is quicker.
#[derive(Clone, Copy, Default)]
pub struct Checked<'a> {
    text: &'a str,
    /// How many bytes of the file are left where it starts, and where the next one does.
    left: [usize; 2],
}

impl<'a> Checked<'a> {
    /// The first `len` bytes of `rest`, which is all that is left of the file, if they are here.
    #[inline(always)]
    pub fn get(&mut self, rest: &'a [u8], len: usize) -> Option<&'a str> {
        if !(self.left[1] + 1..=self.left[0]).contains(&rest.len()) {
            *self = Self::at_start_of(rest);
        }
        self.text.get(self.left[0].checked_sub(rest.len())?..)?.get(..len)
    }

    #[cold]
    fn at_start_of(rest: &'a [u8]) -> Self {
        let stretch = &rest[..rest.len().min(STRETCH)];
        let whole = stretch.iter().rposition(u8::is_ascii).unwrap_or(0);
        let text = simdutf8::basic::from_utf8(&stretch[..whole]).unwrap_or_default();
        Self { text, left: [rest.len(), rest.len() - stretch.len()] }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Result, format::json::Reader};
    use alloc::{string::String, vec::Vec};

    fn read(file: &[u8]) -> Result<Vec<(String, u32)>> {
        let (mut reader, mut pairs) = (Reader::new(file), Vec::new());
        reader.open(b'[')?;
        while reader.more(b']')? {
            reader.open(b'[')?;
            reader.more(b']')?;
            let number = reader.integer()?;
            reader.more(b']')?;
            pairs.push((reader.text()?.into(), number));
            reader.more(b']')?;
        }
        Ok(pairs)
    }

    fn read_plainly(file: &[u8]) -> Option<Vec<(String, u32)>> {
        let pairs: Vec<(u32, String)> = serde_json::from_slice(file).ok()?;
        Some(pairs.into_iter().map(|(number, text)| (text, number)).collect())
    }

    #[test]
    fn reads_a_file_of_many_stretches_as_serde_json_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = ['a', 'a', 'a', 'a', ' ', 'Ġ', '猫', '🦜', '猫', '"', '\\', '\n'];
        let mut pair = |_| {
            let letters = &letters[..random.usize(1..=letters.len())];
            let text: String =
                (0..random.usize(..40)).filter_map(|_| random.choice(letters)).collect();
            (random.u32(..) >> random.u32(..32), text)
        };
        let pairs: Vec<_> = (0..10_000).map(&mut pair).collect();
        for file in [serde_json::to_vec(&pairs), serde_json::to_vec_pretty(&pairs)] {
            let file = file.unwrap();
            assert!(read(&file).ok() == Some(read_plainly(&file).unwrap()));
        }
    }

    #[test]
    fn takes_no_shortcut_past_a_fault() {
        let faults: [&[u8]; 5] =
            [b"01,\"a\"", b"1.5,\"a\"", b"1,\"a\tb\"", b"1,\"a\xFFb\"", b"1,\"\xE7\x8C\""];
        for fault in faults {
            let file =
                [b"[[0,\"\"],[", fault, b"],[2,\"and enough text to fill a vector\"]]"].concat();
            assert_eq!((read(&file).ok(), read_plainly(&file)), (None, None));
        }
    }
}
