//! Sets of characters, in a form in which equal sets are equal values.

use alloc::{vec, vec::Vec};

/// One past the last code point.
const END: u32 = char::MAX as u32 + 1;

/// The code points at which membership changes: `[b-d]` is `b, e`, and `[^b-d]` is `0, b, e`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharSet(pub(super) Vec<u32>);

impl CharSet {
    /// From `first` through `last`, which must not come before it.
    #[inline(never)]
    pub fn between(first: char, last: char) -> Self {
        let mut edges = vec![first as u32, last as u32 + 1];
        edges.pop_if(|edge| *edge == END);
        Self(edges)
    }

    pub fn only(c: char) -> Self {
        Self::between(c, c)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A measure of the memory that it takes, and of the time to combine it with another.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn contains(&self, code: u32) -> bool {
        self.0.partition_point(|&edge| edge <= code) % 2 == 1
    }

    /// Its member, if it has just one.
    pub fn single(&self) -> Option<char> {
        match self.0[..] {
            [first, end] if end == first + 1 => char::from_u32(first),
            _ => None,
        }
    }

    /// The code points of each run of members.
    pub fn ranges(&self) -> impl Iterator<Item = core::ops::Range<u32>> {
        self.0.chunks(2).map(|edges| edges[0]..edges.get(1).copied().unwrap_or(END))
    }

    pub fn complement(&self) -> Self {
        self.combine(self, |has, _| !has)
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours || theirs)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && !theirs)
    }

    /// Walks the edges of both in order. A set has the code point after an odd number of them.
    #[inline(never)]
    fn combine(&self, other: &Self, keeps: fn(bool, bool) -> bool) -> Self {
        let next = |set: &Self, passed: usize| set.0.get(passed).copied().unwrap_or(END);
        let (mut edges, mut code, mut ours, mut theirs) = (Vec::new(), 0, 0, 0);
        while code < END {
            ours += usize::from(next(self, ours) == code);
            theirs += usize::from(next(other, theirs) == code);
            if keeps(ours % 2 == 1, theirs % 2 == 1) != (edges.len() % 2 == 1) {
                edges.push(code);
            }
            code = next(self, ours).min(next(other, theirs));
        }
        Self(edges)
    }
}
