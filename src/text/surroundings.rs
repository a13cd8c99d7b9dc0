//! The little of a text that is known around a place where it might be cut.

use alloc::borrow::Cow;
use core::ops::Range;

/// Some characters before a place, and some after. Any text at all may lie beyond them.
pub struct Surroundings<'a> {
    pub text: Cow<'a, str>,
    /// The place, in `text`.
    pub at: usize,
}

impl Surroundings<'_> {
    /// The two characters that meet at `at`, if both are known.
    #[inline(never)]
    pub fn neighbours_of(&self, at: usize) -> Option<[char; 2]> {
        let (before, after) = self.text.split_at_checked(at)?;
        Some([before.chars().next_back()?, after.chars().next()?])
    }

    /// Only the part in `range`, if that still has something on both sides of the place.
    pub fn within(&self, range: Range<usize>) -> Option<Surroundings<'_>> {
        let at = self.at.checked_sub(range.start).filter(|&at| at > 0 && self.at < range.end)?;
        Some(Surroundings { text: self.text.get(range)?.into(), at })
    }
}
