//! Finds the tokens that start at each character, for many characters at once.
//!
//! One walk down the trie waits for memory at each step, and where it ends cannot be predicted.
//! Here all the walks take one step together, in a loop with no branch that depends on the text.

use crate::{
    Error, Result,
    reserve::Reserve,
    table::{
        id_set::IdSet,
        trie::{Node, Trie},
    },
    text::utf8::is_continuation,
};
use alloc::{boxed::Box, vec::Vec};
use bytemuck::Zeroable;
use core::ops::Range;

/// The characters that are looked at together.
const WINDOW: usize = 1024;

/// A token that fits at some character.
#[derive(Clone, Copy)]
pub struct Edge {
    pub score: f64,
    pub id: u32,
    pub len: u32,
    /// The place of the next shorter one, or [`NO_EDGE`].
    shorter: u32,
}

const NO_EDGE: u32 = u32::MAX;

/// A walk from one character.
#[derive(Clone, Copy, Zeroable)]
struct Walk {
    node: Node,
    /// The next byte of the text.
    at: u32,
    /// Where the word ends.
    end: u32,
    /// The character's number.
    start: u32,
}

/// The edges of a queue of characters.
#[derive(Zeroable)]
struct Queue {
    walks: [Walk; WINDOW],
    /// The character and the id of each token that the last step came to.
    reached: [[u32; 2]; WINDOW],
    /// For each character, the place of its longest edge.
    longest: [u32; WINDOW],
    len: usize,
    taken: usize,
}

pub struct Edges {
    queue: Box<Queue>,
    edges: Vec<Edge>,
}

impl Edges {
    pub fn new() -> Result<Self> {
        let queue = bytemuck::try_zeroed_box().map_err(|()| Error::out_of_memory())?;
        Ok(Self { queue, edges: Vec::new() })
    }

    /// Empties the queue.
    pub fn clear(&mut self) {
        (self.queue.len, self.queue.taken) = (0, 0);
    }

    /// Whether the edges of each character in the queue have been taken.
    pub fn is_spent(&self) -> bool {
        self.queue.taken == self.queue.len
    }

    /// Queues the characters of `text[word]` for as long as there is room, and says if all fit.
    #[inline]
    pub fn push(&mut self, text: &[u8], word: Range<usize>, trie: &Trie) -> bool {
        let Queue { walks, longest, len, .. } = &mut *self.queue;
        let (node, end, mut count) = (trie.root(), word.end as u32, *len);
        let fitting = word.start..word.end.min(word.start + WINDOW - 1 - count);
        for (&byte, at) in text[fitting.clone()].iter().zip(fitting.start as u32..) {
            walks[count % WINDOW] = Walk { node, at, end, start: count as u32 };
            longest[count % WINDOW] = NO_EDGE;
            count += usize::from(!is_continuation(byte));
        }
        *len = count;
        fitting.end == word.end
    }

    /// Finds the edges of all the characters in the queue.
    #[inline(never)]
    pub fn find(&mut self, text: &[u8], trie: &Trie, scores: &[f64], banned: &IdSet) -> Result<()> {
        let Self { queue, edges } = self;
        edges.clear();
        let (mut walking, mut len) = (queue.len, 0);
        while walking > 0 {
            let reached;
            (walking, reached) = queue.step(walking, text, trie);
            len += 1;
            edges.make_room(reached)?;
            for &[start, id] in &queue.reached[..reached] {
                if !banned.contains(id) {
                    let longest = &mut queue.longest[start as usize % WINDOW];
                    let shorter = core::mem::replace(longest, edges.len() as u32);
                    edges.push(Edge { score: scores[id as usize], id, len, shorter });
                }
            }
        }
        Ok(())
    }

    /// The edges of the next character, the longest first.
    #[inline(always)]
    pub fn take(&mut self) -> impl Iterator<Item = &Edge> {
        let first = self.queue.longest[self.queue.taken % WINDOW];
        self.queue.taken += 1;
        let (edges, mut next) = (&self.edges[..], first);
        core::iter::from_fn(move || edges.get(next as usize).inspect(|edge| next = edge.shorter))
    }
}

impl Queue {
    /// Moves the first `count` walks on by a byte. Gives how many go on, and how many came to a token.
    #[inline(never)]
    fn step(&mut self, count: usize, text: &[u8], trie: &Trie) -> (usize, usize) {
        let (mut walking, mut reached) = (0, 0);
        // Each is written whether it is wanted or not, and counted only if it is.
        for index in 0..count.min(WINDOW) {
            let Walk { node, at, end, start } = self.walks[index];
            let (node, is_child) = trie.child_or_stranger(node, text[at as usize]);
            self.reached[reached % WINDOW] = [start, node.value_or_junk()];
            reached += usize::from(is_child & node.value().is_some());
            self.walks[walking % WINDOW] = Walk { node, at: at + 1, end, start };
            walking += usize::from(is_child & node.has_children() & (at + 1 < end));
        }
        (walking, reached)
    }
}
