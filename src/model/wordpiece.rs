//! WordPiece: take the longest token that fits, again and again.

use super::{Lexicon, Sink, unknown::Unknown};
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
    /// Ids and ends, held back until the whole word is known to fit.
    pieces: Vec<(u32, usize)>,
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
            pieces: Vec::new(),
        }
    }

    pub fn encode(&mut self, sink: &mut Sink) -> Result<()> {
        if self.spell(sink.word).is_some() {
            let mut start = 0;
            for &(id, end) in &self.pieces {
                sink.push(id, start..end);
                start = end;
            }
        } else {
            sink.push_whole(self.unknown.id_for(sink.word)?);
        }
        Ok(())
    }

    fn spell(&mut self, word: &[u8]) -> Option<()> {
        let chars = || word.iter().filter(|&&byte| !is_continuation(byte)).count();
        if word.len() > self.max_word_chars && chars() > self.max_word_chars {
            return None;
        }
        self.pieces.clear();
        let (mut from, mut at) = (Some(self.trie.root()), 0);
        while at < word.len() {
            let (len, id) = self.trie.prefixes_from(from?, &word[at..]).last()?;
            at += len;
            self.pieces.push((id, at));
            from = self.continuing;
        }
        Some(())
    }
}
