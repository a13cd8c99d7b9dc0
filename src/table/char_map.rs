//! SentencePiece's character map: a Darts double-array trie, and then the replacements.

use crate::{Result, error::error, text::utf8::is_continuation};
use alloc::{boxed::Box, string::String, vec, vec::Vec};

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

/// What a map's keys of several characters are like, such as `e` and an acute.
pub struct LongKeys {
    /// By first byte, a bit for the second byte of each character that is in a key past its start.
    later_chars: [u64; 256],
    /// Whether any is replaced by nothing, or by text that ends in a space.
    pub may_end_blank: bool,
}

impl LongKeys {
    /// Whether some key may hold `c` after another character.
    pub fn may_go_on_with(&self, c: char) -> bool {
        let mut bytes = [0; 4];
        c.encode_utf8(&mut bytes);
        self.later_chars[bytes[0] as usize] >> (bytes[1] % 64) & 1 != 0
    }
}

/// Whether `text` is empty or ends in a space, however that is spelled.
pub fn ends_blank(text: &str) -> bool {
    matches!(text.chars().next_back(), None | Some(' ' | '▁'))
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

    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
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

    /// Walks the whole trie, which takes some milliseconds.
    #[cold]
    pub fn long_keys(&self) -> Box<LongKeys> {
        let mut keys = Box::new(LongKeys { later_chars: [0; 256], may_end_blank: false });
        // Keys share their ends too, so a node may be reached in many ways. What matters of the way
        // is how many characters have begun: none, one or more.
        let mut seen = vec![[false; 3]; self.units.len() + 256];
        let mut open = vec![(self.root(), 0)];
        while let Some((node, begun)) = open.pop() {
            if begun == 2 && node.is_key {
                keys.may_end_blank |= self.replacement(node).is_none_or(ends_blank);
            }
            let seen = seen.get_mut(node.children as usize);
            if seen.is_none_or(|seen| core::mem::replace(&mut seen[begun], true)) {
                continue;
            }
            for byte in 1..=u8::MAX {
                let Some(child) = self.child(node, byte) else { continue };
                let starts_char = !is_continuation(byte);
                if starts_char && begun > 0 {
                    let goes_on = |bit: &u8| self.child(child, 0x80 + bit).is_some();
                    let seconds = (0..64).filter(goes_on).fold(0, |bits, bit| bits | 1 << bit);
                    keys.later_chars[byte as usize] |= seconds | u64::from(byte.is_ascii());
                }
                open.push((child, (begun + usize::from(starts_char)).min(2)));
            }
        }
        keys
    }

    /// Whether all of `bytes` is the start of some key.
    pub fn may_go_on(&self, bytes: &[u8]) -> bool {
        bytes.len() < LONGEST_RULE
            && bytes.iter().try_fold(self.root(), |node, &byte| self.child(node, byte)).is_some()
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
