//! Each kind of tokenizer: the stages before its model, and how its word counts become a spec.

mod byte_bpe;
mod job;
mod sentencepiece;
mod wordpiece;

use super::{
    counts::WordCounts,
    options::{Kind, Options},
    steps::Pace,
    vocabulary::Vocabulary,
};
use crate::{Result, Spec};
use alloc::{vec, vec::Vec};

pub(super) use job::Job;

impl Job {
    pub fn new(options: Options, vocabulary: Vocabulary) -> Result<Self> {
        let (normalizers, pre_tokenizers) = match options.kind {
            Kind::ByteBpe => byte_bpe::stages(&options, &vocabulary)?,
            Kind::WordPiece => wordpiece::stages(&options)?,
            _ => (vec![sentencepiece::normalizer(&options, &vocabulary)?], Vec::new()),
        };
        Ok(Self { options, vocabulary, normalizers, pre_tokenizers })
    }

    pub async fn learn(self, words: WordCounts, pace: &Pace) -> Result<Spec> {
        match self.options.kind {
            Kind::ByteBpe => byte_bpe::learn(self, words, pace).await,
            Kind::WordPiece => wordpiece::learn(self, words, pace).await,
            _ => sentencepiece::learn(self, words, pace).await,
        }
    }
}
