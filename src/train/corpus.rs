//! Takes the corpus through the tokenizer's own stages, to the words that its model will see.

use super::{
    counts::{WordCounter, WordCounts},
    kinds::Job,
    options::Kind,
    spans::Spans,
    vocabulary::Reserved,
};
use crate::{
    Result, Words,
    normalize::Normalizers,
    pattern::{self, ByteSet},
    split::PreTokenizers,
    table::trie::Trie,
    text::rewrite::Rewrites,
};

pub(super) struct Corpus {
    normalizers: Normalizers,
    normalized: Rewrites,
    splitter: Splitter,
    /// Nothing is learned from text that spells one of these.
    markers: Markers,
    counter: WordCounter,
}

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Splitter {
    Stages { stages: PreTokenizers, rewritten: Rewrites, words: Words },
    SentencePiece(Spans),
}

impl Corpus {
    pub fn new(job: &Job) -> Result<Self> {
        let splitter = match job.options.kind {
            Kind::ByteBpe | Kind::WordPiece => Splitter::Stages {
                stages: PreTokenizers::new(&job.pre_tokenizers, pattern::default_engine, true)?,
                rewritten: Rewrites::default(),
                words: Words::default(),
            },
            _ => Splitter::SentencePiece(Spans::new(&job.options)),
        };
        Ok(Self {
            normalizers: Normalizers::new(&job.normalizers, pattern::default_engine)?,
            normalized: Rewrites::default(),
            splitter,
            markers: Markers::new(&job.vocabulary.reserved),
            counter: WordCounter::new(),
        })
    }

    pub fn read(&mut self, text: &str) -> Result<()> {
        match &mut self.splitter {
            Splitter::Stages { stages, rewritten, words } => {
                for text in self.markers.split(text) {
                    let text = self.normalizers.apply(text, false, &mut self.normalized)?;
                    let text = stages.apply(text, 0, false, rewritten, words)?;
                    words.iter().for_each(|word| self.counter.add(&text[word]));
                }
            }
            Splitter::SentencePiece(spans) => {
                let text = self.normalizers.apply(text, false, &mut self.normalized)?;
                for text in self.markers.split(text) {
                    spans.split(text, |word| self.counter.add(word));
                }
            }
        }
        Ok(())
    }

    pub fn into_counts(mut self) -> WordCounts {
        self.counter.take()
    }
}

/// Finds the spellings of reserved tokens.
struct Markers {
    trie: Trie,
    first_bytes: ByteSet,
}

impl Markers {
    fn new(reserved: &[Reserved]) -> Self {
        let trie = Trie::new(reserved.iter().map(|reserved| (reserved.token.as_bytes(), 0)));
        let first_bytes = ByteSet::of_first_bytes(&|byte| trie.child(trie.root(), byte).is_some());
        Self { trie, first_bytes }
    }

    /// The parts of `text` around them.
    fn split<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let mut rest = Some(text);
        core::iter::from_fn(move || {
            let text = rest.take()?;
            let bytes = text.as_bytes();
            let marker_at = |at: usize| Some((at, self.trie.longest(&bytes[at..])?.0));
            let Some((at, length)) = self.first_bytes.positions(bytes, 0).find_map(marker_at)
            else {
                return Some(text);
            };
            rest = Some(&text[at + length..]);
            Some(&text[..at])
        })
    }
}
