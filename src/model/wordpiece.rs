//! WordPiece: take the longest token that fits, again and again.

use super::{lexicon::Lexicon, sink::Sink, unknown::Unknown};
use crate::{
    Result, spec,
    table::trie::{Node, Trie},
    text::utf8::is_continuation,
};
use alloc::vec::Vec;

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
            let fitting = self.trie.prefixes_from(from?, &word[at..]);
            let (len, id) = fitting.filter(|&(_, id)| !banned.contains(id)).last()?;
            at += len;
            pieces.push((id, at));
            from = self.continuing;
        }
        Some(())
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
