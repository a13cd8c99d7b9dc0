//! Models: the stage that turns one word into tokens.

mod bpe;
mod dictionary;
mod lexicon;
mod seams;
mod sentencepiece;
mod sink;
mod unigram;
mod unknown;
mod word_level;
mod wordpiece;

use crate::{Result, Spec, Words, spec};
use alloc::boxed::Box;
use core::cell::OnceCell;

use bpe::Bpe;
pub use bpe::MergeStep;
pub use lexicon::{Lexicon, Spelling};
use seams::Seams;
pub use sentencepiece::kept_whole;
pub use sink::{Job, Outlet, Sink};
pub use unigram::{NBest, Unigram};
use word_level::WordLevel;
use wordpiece::WordPiece;

/// A [`spec::Model`] with the tables that make it fast.
pub struct Model {
    pub kind: Kind,
    /// Built on first use, as short words never ask.
    seams: OnceCell<Seams>,
}

pub enum Kind {
    Bpe(Box<Bpe>),
    WordPiece(WordPiece),
    Unigram(Unigram),
    WordLevel(WordLevel),
}

impl Model {
    #[inline(never)]
    pub fn new(spec: &Spec, spelling: Spelling) -> Result<Self> {
        let lexicon = || Lexicon::new(&spec.vocab, spelling, &|_| true);
        let kind = match &spec.model {
            spec::Model::Bpe(model) => Kind::Bpe(Bpe::new(model, lexicon(), &spec.vocab).into()),
            spec::Model::WordPiece(model) => Kind::WordPiece(WordPiece::new(model, &lexicon())),
            spec::Model::Unigram(model) => {
                Kind::Unigram(Unigram::new(model, lexicon(), &spec.vocab))
            }
            spec::Model::WordLevel { unknown } => {
                Kind::WordLevel(WordLevel::new(lexicon(), *unknown))
            }
            spec::Model::SentencePiece(model) => {
                sentencepiece::compile(model, &spec.vocab, spelling)?
            }
        };
        Ok(Self { kind, seams: OnceCell::new() })
    }

    /// Works out the tables that only pay on much text.
    pub fn warm_up(&mut self) {
        if let Kind::Bpe(model) = &mut self.kind {
            model.warm_up();
            self.seams.get_or_init(|| model.seams());
        }
    }

    /// Encodes each of `jobs`, in any order.
    pub fn encode_all(&mut self, jobs: &[Job], outlet: &mut Outlet) -> Result<()> {
        let encode: &mut dyn FnMut(&mut Sink) -> Result<()> = match &mut self.kind {
            Kind::Bpe(model) => return model.encode_all(jobs, outlet),
            Kind::WordPiece(model) => &mut |sink| model.encode(sink),
            Kind::Unigram(model) => &mut |sink| model.encode(sink),
            Kind::WordLevel(model) => &mut |sink| model.encode(sink),
        };
        jobs.iter().try_for_each(|job| outlet.deliver(job, &mut *encode))
    }

    /// Cuts long words into pieces that can be encoded apart. Only BPE's can: Unigram's ties
    /// depend on how the sum of all the scores before them was rounded.
    #[inline(never)]
    pub fn cut_long_words(&self, text: &[u8], words: &mut Words) {
        let Kind::Bpe(model) = &self.kind else { return };
        let mut from = 0;
        while let Some(word) = words.next_long_word(from) {
            from = word.end;
            self.seams.get_or_init(|| model.seams()).cut(text, word, words);
        }
    }

    /// Whether the same bytes may be one token as a word, and several as a piece of one.
    pub fn tells_pieces_from_words(&self) -> bool {
        matches!(&self.kind, Kind::Bpe(model) if model.ignores_merges)
    }

    /// Whether no text that follows could join or move the border between two tokens of a word.
    pub fn is_firm_between(&self, left: u32, right: u32) -> bool {
        let (seams, texts) = match &self.kind {
            Kind::Bpe(model) if !model.ignores_merges => (
                self.seams.get_or_init(|| model.seams()),
                [left, right].map(|id| model.own_text(id)),
            ),
            Kind::Unigram(model) => (
                self.seams.get_or_init(|| model.seams()),
                [left, right].map(|id| model.own_text(id)),
            ),
            _ => return false,
        };
        matches!(texts, [Some(left), Some(right)] if seams.can_cut(left, right))
    }

    /// Gives back the room that a huge word took.
    pub fn shrink(&mut self) {
        match &mut self.kind {
            Kind::Bpe(model) => model.shrink(),
            Kind::Unigram(model) => model.shrink(),
            Kind::WordPiece(_) | Kind::WordLevel(_) => {}
        }
    }
}
