//! Takes the corpus through the tokenizer's own stages, to the words that its model will see.

use super::{
    counts::{WordCounter, WordCounts},
    kinds::Job,
    options::Kind,
    spans::Spans,
};
use crate::{
    Result, Words, normalize::Normalizers, regex, rewrite::Rewrites, split::PreTokenizers,
    trie::Trie,
};

pub(super) struct Corpus {
    normalizers: Normalizers,
    normalized: Rewrites,
    splitter: Splitter,
    /// Nothing is learned from text that spells one of these.
    reserved: Trie,
    counter: WordCounter,
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Splitter {
    Stages { stages: PreTokenizers, rewritten: Rewrites, words: Words },
    SentencePiece(Spans),
}

impl Corpus {
    pub fn new(job: &Job) -> Result<Self> {
        let splitter = match job.options.kind {
            Kind::ByteBpe | Kind::WordPiece => Splitter::Stages {
                stages: PreTokenizers::new(&job.pre_tokenizers, regex::default_engine, true)?,
                rewritten: Rewrites::default(),
                words: Words::default(),
            },
            _ => Splitter::SentencePiece(Spans::new(&job.options)),
        };
        Ok(Self {
            normalizers: Normalizers::new(&job.normalizers, regex::default_engine)?,
            normalized: Rewrites::default(),
            splitter,
            reserved: Trie::new(job.vocabulary.reserved.iter().map(|r| (r.token.as_bytes(), 0))),
            counter: WordCounter::new(),
        })
    }

    pub fn read(&mut self, text: &str) -> Result<()> {
        match &mut self.splitter {
            Splitter::Stages { stages, rewritten, words } => {
                for text in between(&self.reserved, text) {
                    let text = self.normalizers.apply(text, false, &mut self.normalized)?;
                    let text = stages.apply(text, 0, false, rewritten, words)?;
                    words.iter().for_each(|word| self.counter.add(&text[word]));
                }
            }
            Splitter::SentencePiece(spans) => {
                let text = self.normalizers.apply(text, false, &mut self.normalized)?;
                for text in between(&self.reserved, text) {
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

/// The parts of `text` around the keys of `trie`.
fn between<'a>(trie: &Trie, text: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    core::iter::from_fn(move || {
        let text = rest.take()?;
        let bytes = text.as_bytes();
        let could_start = |&at: &usize| trie.child(trie.root(), bytes[at]).is_some();
        let key_at = |at: usize| Some((at, trie.longest(&bytes[at..])?.0));
        let Some((at, length)) = (0..bytes.len()).filter(could_start).find_map(key_at) else {
            return Some(text);
        };
        rest = Some(&text[at + length..]);
        Some(&text[..at])
    })
}
