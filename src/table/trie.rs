//! A double-array trie: each step from a node to a child is one addition and one load.

use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The low bits of an entry hold the byte that leads to the node, or this, which no byte equals.
const NO_LABEL: u32 = 0x1FF;
const VALUE_SHIFT: u32 = 9;
const NO_VALUE: u32 = u32::MAX >> VALUE_SHIFT;

/// Free slots further than this from the end are given up, which keeps building linear.
const SEARCH_WINDOW: usize = 256;

/// Byte strings with a value each, which must be below 2^23 - 1.
#[derive(Clone, Debug)]
pub struct Trie {
    nodes: Vec<Node>,
}

/// A place in a [`Trie`].
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The child for `byte` is at `base + byte`. No two parents share a base, so the label there
    /// proves whose child it is. Leaves have base 0, where no child lies.
    base: u32,
    entry: u32,
}

const VACANT: Node = Node { base: 0, entry: u32::MAX };

impl Node {
    /// The value of the key that ends here.
    #[inline]
    pub fn value(self) -> Option<u32> {
        Some(self.value_or_junk()).filter(|&value| value != NO_VALUE)
    }

    /// For a loop that must not branch.
    #[inline(always)]
    pub fn value_or_junk(self) -> u32 {
        self.entry >> VALUE_SHIFT
    }
}

impl Trie {
    /// Of two equal keys the later wins. An empty key is never found.
    pub fn new<'a>(keys: impl Iterator<Item = (&'a [u8], u32)>) -> Self {
        Builder::build(&keys.filter(|(key, _)| !key.is_empty()).collect::<Vec<_>>())
    }

    /// Where every key starts.
    #[inline]
    pub fn root(&self) -> Node {
        self.nodes[0]
    }

    /// Where `byte` leads from `node`.
    #[inline]
    pub fn child(&self, node: Node, byte: u8) -> Option<Node> {
        let child = *self.nodes.get(node.base as usize + byte as usize)?;
        (child.entry & NO_LABEL == byte as u32).then_some(child)
    }

    /// Where `bytes` lead from `node`.
    #[inline]
    pub fn descend(&self, node: Node, bytes: &[u8]) -> Option<Node> {
        bytes.iter().try_fold(node, |node, &byte| self.child(node, byte))
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<u32> {
        self.descend(self.root(), key)?.value()
    }

    /// The length and value of each key that `bytes` start with, the shortest first.
    #[inline]
    pub fn prefixes(&self, bytes: &[u8]) -> impl Iterator<Item = (usize, u32)> {
        self.prefixes_from(self.root(), bytes)
    }

    /// The length and value of the longest key that `bytes` start with.
    #[inline]
    pub fn longest(&self, bytes: &[u8]) -> Option<(usize, u32)> {
        self.prefixes(bytes).last()
    }

    /// As [`prefixes`](Self::prefixes), for the keys that pass through `node`.
    #[inline]
    pub fn prefixes_from(&self, node: Node, bytes: &[u8]) -> impl Iterator<Item = (usize, u32)> {
        let path = bytes.iter().scan(node, |node, &byte| {
            *node = self.child(*node, byte)?;
            Some(*node)
        });
        path.enumerate().filter_map(|(i, node)| Some((i + 1, node.value()?)))
    }
}

struct Builder<'a> {
    keys: &'a [(&'a [u8], u32)],
    /// Each holds a key's index, and above it the key's next byte plus one, or 0 at its end.
    order: Vec<u64>,
    /// Nodes that have no children yet, each with its depth and the part of `order` below it.
    unbuilt: Vec<(usize, usize, Range<usize>)>,
    labels: Vec<usize>,
    layout: Layout,
    nodes: Vec<Node>,
}

impl<'a> Builder<'a> {
    fn build(keys: &'a [(&'a [u8], u32)]) -> Trie {
        let mut builder = Self {
            keys,
            order: (0..keys.len() as u64).collect(),
            unbuilt: vec![(0, 0, 0..keys.len())],
            labels: Vec::new(),
            layout: Layout::default(),
            nodes: vec![VACANT; 256],
        };
        while let Some((node, depth, range)) = builder.unbuilt.pop() {
            if range.len() == 1 {
                builder.chain(node, depth, builder.order[range.start] as u32 as usize);
            } else {
                builder.branch(node, depth, range);
            }
        }
        builder.nodes.shrink_to_fit();
        Trie { nodes: builder.nodes }
    }

    /// Lays out the rest of the only key below `node`. Most nodes are in such chains.
    #[inline(never)]
    fn chain(&mut self, mut node: usize, depth: usize, key: usize) {
        let (bytes, value) = self.keys[key];
        for &byte in &bytes[depth..] {
            let base = self.layout.place(&[byte.into()]);
            self.nodes.resize(self.nodes.len().max(base + 256), VACANT);
            self.nodes[node].base = base as u32;
            node = base + usize::from(byte);
            self.nodes[node].entry = NO_VALUE << VALUE_SHIFT | u32::from(byte);
        }
        self.nodes[node].entry &= value << VALUE_SHIFT | NO_LABEL;
    }

    /// Gives `node` its value and its children.
    #[inline(never)]
    fn branch(&mut self, node: usize, depth: usize, range: Range<usize>) {
        let Self { keys, order, unbuilt, labels, layout, nodes } = self;
        let below = &mut order[range.clone()];
        for item in below.iter_mut() {
            let next = keys[*item as u32 as usize].0.get(depth).map_or(0, |&b| b as u64 + 1);
            *item = next << 32 | *item & 0xFFFF_FFFF;
        }
        below.sort_unstable();

        labels.clear();
        let (first_child, mut start) = (unbuilt.len(), range.start);
        for group in below.chunk_by(|a, b| a >> 32 == b >> 32) {
            let last = group[group.len() - 1];
            if let Some(label) = ((last >> 32) as usize).checked_sub(1) {
                labels.push(label);
                unbuilt.push((label, depth + 1, start..start + group.len()));
            } else {
                nodes[node].entry &= keys[last as usize].1 << VALUE_SHIFT | NO_LABEL;
            }
            start += group.len();
        }
        if !labels.is_empty() {
            let base = layout.place(labels);
            nodes.resize(nodes.len().max(base + 256), VACANT);
            nodes[node].base = base as u32;
            for (child, ..) in &mut unbuilt[first_child..] {
                nodes[base + *child].entry = NO_VALUE << VALUE_SHIFT | *child as u32;
                *child += base;
            }
        }
    }
}

/// Which slots and which bases are taken, a bit each.
#[derive(Default)]
struct Layout {
    slots: Vec<u64>,
    bases: Vec<u64>,
    highest_base: usize,
}

impl Layout {
    /// Takes the first base whose slot for each of `labels` is free, trying 64 bases at once.
    #[inline(always)]
    fn place(&mut self, labels: &[usize]) -> usize {
        let mut block = self.highest_base.saturating_sub(SEARCH_WINDOW).max(256) / 64;
        loop {
            if self.slots.len() < block + 6 {
                self.slots.resize(block + 64, 0);
                self.bases.resize(block + 64, 0);
            }
            let taken = labels.iter().fold(self.bases[block], |taken, label| {
                let (at, shift) = (block + label / 64, label % 64);
                taken | self.slots[at] >> shift | self.slots[at + 1] << 1 << (63 - shift)
            });
            if taken != u64::MAX {
                let base = block * 64 + taken.trailing_ones() as usize;
                self.bases[block] |= 1 << (base % 64);
                for slot in labels.iter().map(|label| base + label) {
                    self.slots[slot / 64] |= 1 << (slot % 64);
                }
                self.highest_base = self.highest_base.max(base);
                return base;
            }
            block += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_prefixes_that_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut string = || -> Vec<u8> {
            (0..random.usize(1..7)).map(|_| [0, 1, 97, 98, 200, 255][random.usize(..6)]).collect()
        };
        let keys: Vec<_> = (0..2000).map(|_| string()).collect();
        let trie = Trie::new(keys.iter().map(Vec::as_slice).zip(0..));
        for text in (0..300).map(|_| string()) {
            let last_equal = |len| keys.iter().rposition(|key| key[..] == text[..len]);
            let wanted = (1..=text.len()).filter_map(|len| Some((len, last_equal(len)? as u32)));
            assert!(trie.prefixes(&text).eq(wanted));
        }
    }
}
