//! Takes the corpus through the tokenizer's own stages, to the words that its model will see.

use super::{
    counts::{WordCounter, WordCounts},
    kinds::Job,
    options::{Kind, Options},
    spans::{SpanRules, Spans},
};
use crate::{
    Result, Spec, Words,
    normalize::Normalizers,
    spec::{Normalizer, PreTokenizer},
    split::PreTokenizers,
    table::trie::Trie,
    text::{byte_set::ByteSet, rewrite::Rewrites},
};
use alloc::{string::String, vec::Vec};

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
    Stages { stages: PreTokenizers, rewritten: Rewrites, words: Words, spans: Option<Spans> },
    SentencePiece(Spans),
}

impl Splitter {
    fn stages(specs: &[PreTokenizer], leave_bytes: bool, rules: Option<SpanRules>) -> Result<Self> {
        Ok(Self::Stages {
            stages: PreTokenizers::new(specs, leave_bytes)?,
            rewritten: Rewrites::default(),
            words: Words::default(),
            spans: rules.map(Spans::new),
        })
    }
}

impl Corpus {
    pub fn new(job: &Job) -> Result<Self> {
        let Options { kind, sentencepiece, .. } = job.options;
        let splitter = match kind {
            Kind::ByteBpe | Kind::WordPiece => Splitter::stages(&job.pre_tokenizers, true, None)?,
            _ => Splitter::SentencePiece(Spans::new(SpanRules {
                by_script: kind != Kind::Word && sentencepiece.split_by_script,
                digits_alone: kind != Kind::Word && sentencepiece.split_digits,
                space_runs: false,
            })),
        };
        let reserved = job.vocabulary.reserved.iter().map(|reserved| reserved.token.as_str());
        Self::with(&job.normalizers, splitter, Markers::new(reserved))
    }

    /// Goes through the stages of `spec`, to words that are spelled as its vocabulary is, and cuts
    /// those further by any `rules`.
    pub fn through(spec: &Spec, rules: Option<SpanRules>) -> Result<Self> {
        let splitter = Splitter::stages(&spec.pre_tokenizers, false, rules)?;
        let mut reserved: Vec<&str> =
            spec.added_tokens.iter().map(|t| t.content.as_str()).collect();
        for normalizer in &spec.normalizers {
            if let Normalizer::SentencePiece(rules) = normalizer {
                reserved.extend(rules.protected.iter().map(String::as_str));
            }
        }
        Self::with(&spec.normalizers, splitter, Markers::new(reserved.into_iter()))
    }

    fn with(normalizers: &[Normalizer], splitter: Splitter, markers: Markers) -> Result<Self> {
        Ok(Self {
            normalizers: Normalizers::new(normalizers)?,
            normalized: Rewrites::default(),
            splitter,
            markers,
            counter: WordCounter::new(),
        })
    }

    pub fn read(&mut self, text: &str) -> Result<()> {
        match &mut self.splitter {
            Splitter::Stages { stages, rewritten, words, spans } => {
                for (index, text) in self.markers.split(text).enumerate() {
                    let text = self.normalizers.apply(text, false, &mut self.normalized)?;
                    if text.is_empty() {
                        continue;
                    }
                    let text =
                        stages.apply(text, usize::from(index == 0), false, rewritten, words)?;
                    let words = words.iter().map(|word| &text[word]);
                    match spans {
                        None => words.for_each(|word| self.counter.add(word)),
                        Some(spans) => {
                            words.for_each(|word| spans.split(word, |span| self.counter.add(span)))
                        }
                    }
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
    fn new<'a>(reserved: impl Iterator<Item = &'a str>) -> Self {
        let trie = Trie::new(
            reserved.filter(|token| !token.is_empty()).map(|token| (token.as_bytes(), 0)),
        );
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
