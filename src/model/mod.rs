//! Models: the stage that turns one word into tokens.

mod bpe;
mod lexicon;
mod seams;
mod sentencepiece;
mod sink;
mod unigram;
mod unknown;
mod word_level;
mod wordpiece;

use crate::{Result, Spec, spec};

use bpe::Bpe;
pub use bpe::MergeStep;
pub use lexicon::{Lexicon, Spelling};
use seams::Seams;
pub use sentencepiece::kept_whole;
pub use sink::Sink;
pub use unigram::{NBest, Unigram};
pub use unknown::byte_of_token;
use word_level::WordLevel;
use wordpiece::WordPiece;

/// A [`spec::Model`] with the tables that make it fast.
pub enum Model {
    Bpe(Bpe),
    WordPiece(WordPiece),
    Unigram(Unigram),
    WordLevel(WordLevel),
}

impl Model {
    pub fn new(spec: &Spec, spelling: Spelling) -> Result<Self> {
        let lexicon = || Lexicon::new(&spec.vocab, spelling, |_| true);
        Ok(match &spec.model {
            spec::Model::Bpe(model) => Self::Bpe(Bpe::new(model, lexicon(), &spec.vocab)),
            spec::Model::WordPiece(model) => Self::WordPiece(WordPiece::new(model, &lexicon())),
            spec::Model::Unigram(model) => {
                Self::Unigram(Unigram::new(model, lexicon(), &spec.vocab))
            }
            spec::Model::WordLevel { unknown } => {
                Self::WordLevel(WordLevel::new(lexicon(), *unknown))
            }
            spec::Model::SentencePiece(model) => {
                sentencepiece::compile(model, &spec.vocab, spelling)?
            }
        })
    }

    /// Encodes the sink's word.
    pub fn encode(&mut self, sink: &mut Sink) -> Result<()> {
        match self {
            Self::Bpe(model) => model.encode(sink),
            Self::WordPiece(model) => model.encode(sink),
            Self::Unigram(model) => model.encode(sink),
            Self::WordLevel(model) => model.encode(sink),
        }
    }

    /// Gives back the room that a huge word took.
    pub fn shrink(&mut self) {
        match self {
            Self::Bpe(model) => model.shrink(),
            Self::Unigram(model) => model.shrink(),
            Self::WordPiece(_) | Self::WordLevel(_) => {}
        }
    }

    /// Whether no text that follows could join or move the border between two tokens of a word.
    pub fn is_firm_between(&mut self, left: u32, right: u32) -> bool {
        match self {
            Self::Bpe(model) => model.is_firm_between(left, right),
            Self::Unigram(model) => model.is_firm_between(left, right),
            Self::WordPiece(_) | Self::WordLevel(_) => false,
        }
    }
}
