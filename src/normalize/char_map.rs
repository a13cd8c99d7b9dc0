//! SentencePiece's character map: a Darts double-array trie, and then the replacements.

use crate::{Result, error::error};
use alloc::{string::String, vec::Vec};

/// Real keys and replacements are a few characters. This bounds the work in a damaged map, whose
/// trie may have a loop.
const LONGEST_RULE: usize = 1024;

#[derive(Clone, Default)]
pub struct CharMap {
    units: Vec<[u8; 4]>,
    /// Each ends with a NUL.
    replacements: String,
}

/// A place in the trie.
#[derive(Clone, Copy)]
pub struct Node {
    /// The child for a byte is at this index xor the byte.
    children: u32,
    pub is_key: bool,
}

impl CharMap {
    /// Reads a `precompiled_charsmap`. An empty one maps nothing.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let read = || {
            let (size, rest) = bytes.split_first_chunk()?;
            let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
            let are_short =
                replacements.split(|&byte| byte == 0).all(|one| one.len() <= LONGEST_RULE);
            let replacements =
                core::str::from_utf8(replacements).ok().filter(|_| are_short)?.into();
            Some(Self { units: trie.as_chunks().0.to_vec(), replacements })
        };
        read().or_else(|| bytes.is_empty().then(Self::default)).ok_or_else(|| {
            error!(InvalidFile, "the normaliser's precompiled_charsmap is damaged or cut short")
        })
    }

    #[inline]
    pub fn root(&self) -> Node {
        Node { children: self.unit(0).map_or(0, offset), is_key: false }
    }

    #[inline]
    pub fn child(&self, node: Node, byte: u8) -> Option<Node> {
        let index = node.children ^ u32::from(byte);
        let unit =
            self.unit(index).filter(|unit| byte != 0 && unit & 0x8000_00FF == u32::from(byte))?;
        Some(Node { children: index ^ offset(unit), is_key: unit & 1 << 8 != 0 })
    }

    /// The length and replacement of the shortest key that `bytes` start with.
    #[inline(never)]
    pub fn shortest(&self, bytes: &[u8]) -> Option<(usize, &str)> {
        let (len, node) = self.keys(bytes).next()?;
        Some((len, self.replacement(node)?))
    }

    /// The length and replacement of the longest key that `bytes` start with.
    #[inline]
    pub fn longest(&self, bytes: &[u8]) -> Option<(usize, &str)> {
        let (len, node) = self.keys(bytes).last()?;
        Some((len, self.replacement(node)?))
    }

    #[inline]
    fn keys(&self, bytes: &[u8]) -> impl Iterator<Item = (usize, Node)> {
        let path = bytes.iter().take(LONGEST_RULE).scan(self.root(), |node, &byte| {
            *node = self.child(*node, byte)?;
            Some(*node)
        });
        (1..).zip(path).filter(|(_, node)| node.is_key)
    }

    #[inline(never)]
    fn replacement(&self, node: Node) -> Option<&str> {
        let rest = self.replacements.get((self.unit(node.children)? & 0x7FFF_FFFF) as usize..)?;
        rest.get(..rest.bytes().take_while(|&byte| byte != 0).count())
    }

    #[inline]
    fn unit(&self, index: u32) -> Option<u32> {
        self.units.get(index as usize).copied().map(u32::from_le_bytes)
    }
}

/// The top 22 bits of a unit, times 256 if the next bit is set.
#[inline]
fn offset(unit: u32) -> u32 {
    unit >> 10 << ((unit & 1 << 9) >> 6)
}
