//! A token for each word.

use super::{dictionary::Dictionary, lexicon::Lexicon, sink::Sink, unknown::Unknown};
use crate::Result;

pub struct WordLevel {
    words: Dictionary,
    unknown: Unknown,
    /// SentencePiece's model gets whole sentences, whose words each start with `▁`.
    reads_sentences: bool,
}

impl WordLevel {
    pub fn new(lexicon: Lexicon, unknown: Option<u32>) -> Self {
        Self {
            words: Dictionary::new(lexicon),
            unknown: Unknown::new(unknown),
            reads_sentences: false,
        }
    }

    pub fn for_sentences(lexicon: Lexicon, unknown: Unknown) -> Self {
        Self { words: Dictionary::new(lexicon), unknown, reads_sentences: true }
    }

    pub fn encode(&self, sink: &mut Sink) -> Result<()> {
        let (text, banned) = (sink.word, sink.banned);
        let marks = (1..text.len())
            .filter(|&at| self.reads_sentences && text[at..].starts_with("▁".as_bytes()));
        let mut start = 0;
        let words = marks.chain([text.len()]).map(|end| {
            let word = &text[core::mem::replace(&mut start, end)..end];
            (self.words.get(word).filter(|&id| !banned.contains(id)), end)
        });
        self.unknown.push_fused(words, sink)
    }
}
