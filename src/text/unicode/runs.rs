//! The small form of a table, for properties that are asked for once per character and remembered.

use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

/// A property stored as runs of code points with one value, and unpacked on first use.
pub struct Runs {
    lengths: &'static [u8],
    values: &'static [u8],
    ends: OnceBox<Vec<u32>>,
}

impl Runs {
    pub const fn new(lengths: &'static [u8], values: &'static [u8]) -> Self {
        Self { lengths, values, ends: OnceBox::new() }
    }

    #[inline(never)]
    pub fn get(&self, c: char) -> u8 {
        self.values[self.ends().partition_point(|&end| end <= c as u32)]
    }

    /// The code points at which the value starts or stops being `wanted`, in order.
    pub fn edges(&self, wanted: &dyn Fn(u8) -> bool) -> Vec<u32> {
        let (mut edges, mut start) = (Vec::new(), 0);
        for (&value, &end) in self.values.iter().zip(self.ends()) {
            if wanted(value) != (edges.len() % 2 == 1) {
                edges.push(start);
            }
            start = end;
        }
        edges
    }

    fn ends(&self) -> &[u32] {
        self.ends.get_or_init(|| Box::new(running_sums(self.lengths)))
    }
}

/// Reads varints, and gives the sum so far after each.
#[inline(never)]
pub fn running_sums(mut bytes: &[u8]) -> Vec<u32> {
    let (mut sums, mut sum) = (Vec::new(), 0);
    while !bytes.is_empty() {
        sum += take_varint(&mut bytes);
        sums.push(sum);
    }
    sums
}

/// Seven bits to a byte, the lowest first.
#[inline(never)]
pub fn take_varint(bytes: &mut &[u8]) -> u32 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= u32::from(byte & 0x7F) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}
