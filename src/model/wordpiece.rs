//! WordPiece: take the longest token that fits, again and again.

use super::{lexicon::Lexicon, sink::Sink, unknown::Unknown};
use crate::{
    Result, spec,
    table::{
        id_set::IdSet,
        trie::{Node, Trie},
    },
    text::utf8::is_continuation,
};
use alloc::vec::Vec;
use core::hint::select_unpredictable;

pub struct WordPiece {
    trie: Trie,
    /// Past `##`, where the search for each token but the first starts.
    continuing: Option<Node>,
    unknown: Unknown,
    max_word_chars: usize,
}

impl WordPiece {
    pub fn new(model: &spec::WordPiece, lexicon: &Lexicon) -> Self {
        let trie = Trie::new(lexicon.iter());
        let mut prefix = Vec::new();
        lexicon.spelling.push_text(&model.continuing_prefix, &mut prefix);
        Self {
            continuing: trie.descend(trie.root(), &prefix),
            trie,
            unknown: Unknown::new(model.unknown),
            max_word_chars: model.max_word_chars as usize,
        }
    }

    pub fn encode(&self, sink: &mut Sink, pieces: &mut Vec<(u32, usize)>) -> Result<()> {
        if self.spell(sink, pieces).is_some() {
            let mut start = 0;
            for &(id, end) in &*pieces {
                sink.push(id, start..end);
                start = end;
            }
        } else {
            sink.push_whole(self.unknown.id_for(sink.word)?);
        }
        Ok(())
    }

    fn spell(
        &self,
        &Sink { word, banned, .. }: &Sink,
        pieces: &mut Vec<(u32, usize)>,
    ) -> Option<()> {
        if self.is_too_long(word) {
            return None;
        }
        pieces.clear();
        let (mut from, mut at) = (Some(self.trie.root()), 0);
        while at < word.len() {
            let (len, id) = self.longest(from?, &word[at..], banned)?;
            at += len;
            pieces.push((id, at));
            from = self.continuing;
        }
        Some(())
    }

    /// The length and id of the longest token that `text` starts with.
    #[inline(always)]
    fn longest(&self, mut node: Node, text: &[u8], banned: &IdSet) -> Option<(usize, u32)> {
        let mut longest = (0, 0);
        for (&byte, len) in text.iter().zip(1..) {
            let Some(child) = self.trie.child(node, byte) else { break };
            let id = child.value_or_junk();
            let is_token = child.value().is_some() & (banned.is_empty() || !banned.contains(id));
            (node, longest) = (child, select_unpredictable(is_token, (len, id), longest));
        }
        (longest.0 > 0).then_some(longest)
    }

    /// For an explanation: where each step starts, and every token that fits there,
    /// of which `spell` takes the last.
    pub fn matches(&self, word: &[u8]) -> Vec<(usize, Vec<u32>)> {
        let mut steps = Vec::new();
        let (mut from, mut rest) = (Some(self.trie.root()), word);
        if self.is_too_long(word) {
            return steps;
        }
        while !rest.is_empty() {
            // If nothing fits, the word ends here.
            let (mut ids, mut longest) = (Vec::new(), rest.len());
            for (len, id) in from.iter().flat_map(|&node| self.trie.prefixes_from(node, rest)) {
                ids.push(id);
                longest = len;
            }
            steps.push((word.len() - rest.len(), ids));
            (from, rest) = (self.continuing, &rest[longest..]);
        }
        steps
    }

    #[inline]
    fn is_too_long(&self, word: &[u8]) -> bool {
        let chars = || word.iter().filter(|&&byte| !is_continuation(byte)).count();
        word.len() > self.max_word_chars && chars() > self.max_word_chars
    }
}
