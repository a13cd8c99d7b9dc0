//! The buffer that JavaScript writes texts, files and ids into, back to back.

use alloc::vec::Vec;
use core::ops::Range;
use subword::{Result, reserve::with_room};

/// It is made of words so that ids are aligned. They are left uninitialised, so that room which is
/// never written takes no real memory.
#[derive(Default)]
pub struct Inbox(Vec<u32>);

impl Inbox {
    /// Replaces it with an empty one of `size` bytes, and gives its address.
    pub fn resize(&mut self, size: usize) -> Result<*mut u8> {
        // The old one goes first, so that its room can be used again.
        self.0 = Vec::new();
        self.0 = with_room(size.div_ceil(4))?;
        Ok(self.0.as_mut_ptr().cast())
    }

    /// The bytes in `range`, which the package says it has just written.
    #[inline]
    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= 4 * self.0.capacity());
        let first = self.0.as_ptr().cast::<u8>();
        // SAFETY: the range lies within the allocation, and the package has written all of it.
        unsafe { core::slice::from_raw_parts(first.add(range.start), range.len()) }
    }

    /// The text in `range`, which the package says it has just written.
    #[inline]
    pub fn text(&self, range: Range<usize>) -> &str {
        // SAFETY: the package writes texts only with `TextEncoder`, which gives whole characters
        // of valid UTF-8, and passes only the ends that it reports.
        unsafe { core::str::from_utf8_unchecked(self.bytes(range)) }
    }

    /// The first `count` words, which the package says it has just written.
    #[inline]
    pub fn ids(&self, count: usize) -> &[u32] {
        bytemuck::cast_slice(self.bytes(0..count.saturating_mul(4)))
    }
}

/// The ranges of items that lie back to back, given where each ends.
pub fn ranges(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    ends.iter().scan(0, |start, &end| Some(core::mem::replace(start, end)..end))
}
