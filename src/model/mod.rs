//! Models: the stage that turns one word into tokens.
//!
//! A [`Model`] holds tables that threads share, and a [`Scratch`] what one thread writes to. It
//! opens with only what a first word needs. The tables that pay on much text come by
//! [`warm_up_step`](Model::warm_up_step), and change no result.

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

use crate::{
    Result, Spec, Words,
    features::{FAMILIES, left_out},
    reserve::check_room,
    spec::{self, Algorithm},
    table::gradual::Unfinished,
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use bpe::{Bpe, Dropout};
use core::ops::Range;
use lexicon::Lexicon;
use once_cell::race::OnceBox;
use seams::Seams;
use word_level::WordLevel;
use wordpiece::WordPiece;

pub use bpe::MergeStep;
pub use lexicon::Spelling;
pub use sentencepiece::kept_whole;
pub use sink::{BatchSink, Sink, Word};
pub use unigram::{NBest, Unigram};

/// Merging a word of this many bytes whole takes as long as finding out where to cut it.
const WORTH_THE_SEAMS: usize = 16 << 10;

/// More than a deferred vocabulary's spellings take for each token.
const ROOM_PER_TOKEN: usize = 24;

/// A [`spec::Model`] with the tables that make it fast.
pub struct Model {
    pub kind: Kind,
    spec: Arc<Spec>,
    spelling: Spelling,
    seams: OnceBox<Seams>,
}

pub enum Kind {
    Bpe(Box<Bpe>),
    WordPiece(WordPiece),
    Unigram(Unigram),
    WordLevel(WordLevel),
}

/// One thread's working room.
#[derive(Default)]
pub struct Scratch {
    pub bpe: bpe::Scratch,
    pub unigram: unigram::Scratch,
    /// WordPiece's ids and their ends, held back until the whole word is known to fit.
    pieces: Vec<(u32, usize)>,
}

/// One thread's progress with the tables that only pay on much text.
#[derive(Default)]
pub struct WarmUp {
    seams: Unfinished<Seams>,
    bpe: bpe::WarmUp,
}

impl Model {
    #[inline(never)]
    pub fn new(spec: &Arc<Spec>, spelling: Spelling) -> Result<Self> {
        let extended = if FAMILIES { sentencepiece::with_unlisted(spec)? } else { None };
        let spec = &extended.map_or(spec.clone(), Arc::new);
        let vocab = &spec.vocab;
        let lexicon = || Lexicon::whole(spec, spelling);
        let kind = match &spec.model {
            spec::Model::Bpe(model) => Kind::Bpe(Bpe::new(model, spec, spelling)?.into()),
            _ if !FAMILIES => left_out(),
            spec::Model::WordPiece(model) => Kind::WordPiece(WordPiece::new(model, &lexicon())),
            spec::Model::Unigram(model) => Kind::Unigram(Unigram::new(model, &lexicon(), vocab)),
            spec::Model::WordLevel { unknown } => {
                Kind::WordLevel(WordLevel::new(lexicon(), *unknown))
            }
            spec::Model::SentencePiece(model) => match model.algorithm {
                Algorithm::Unigram => {
                    Kind::Unigram(sentencepiece::unigram(model, vocab, &lexicon()))
                }
                Algorithm::Bpe | Algorithm::Char => {
                    Kind::Bpe(sentencepiece::bpe(model, vocab, spelling)?.into())
                }
                Algorithm::Word => Kind::WordLevel(sentencepiece::words(model, vocab, lexicon())),
            },
        };
        Ok(Self { kind, spec: spec.clone(), spelling, seams: OnceBox::new() })
    }

    /// Does a little of the work on the tables that only pay on much text, or says that none is left.
    pub fn warm_up_step(&self, progress: &mut WarmUp) -> Result<bool> {
        let Kind::Bpe(model) = &self.kind else { return Ok(true) };
        Ok(self.seams_step(&mut progress.seams)?.is_some()
            && model.warm_up_step(&mut progress.bpe)?)
    }

    /// Gives the seams, or else takes a step towards them.
    #[inline(never)]
    fn seams_step(&self, progress: &mut Unfinished<Seams>) -> Result<Option<&Seams>> {
        let empty = || {
            check_room(ROOM_PER_TOKEN * self.vocab_len() as usize + Seams::BYTES)?;
            Ok(match &self.kind {
                Kind::Bpe(model) => model.fixed_seams(&self.spec),
                _ if !FAMILIES => left_out(),
                _ => Seams::new(&|_, _| false),
            })
        };
        let add = |seams: &mut Seams, ids| {
            seams.add_tokens(&self.lexicon(ids));
            Ok(())
        };
        progress.advance(&self.seams, self.vocab_len(), empty, add)
    }

    /// The seams, for a call that cannot wait for them. Without the memory for them words stay
    /// whole, which only costs time.
    fn seams_now(&self) -> Option<&Seams> {
        let mut progress = Unfinished::default();
        while self.seams.get().is_none() {
            self.seams_step(&mut progress).ok()?;
        }
        self.seams.get()
    }

    /// Whether its first tokens are worth caching as words. Unigram's cost the most, and few are words.
    pub fn has_common_words_first(&self) -> bool {
        !matches!(self.kind, Kind::Unigram(_))
    }

    /// The text of the tokens `ids`, as this model meets it.
    pub fn lexicon(&self, ids: Range<u32>) -> Lexicon {
        Lexicon::new(&self.spec, self.spelling, ids)
    }

    pub fn vocab_len(&self) -> u32 {
        self.spec.vocab.len()
    }

    /// Encodes each of `words`, in any order.
    pub fn encode_all(
        &self,
        words: &[Word],
        sinks: &mut BatchSink,
        Scratch { bpe, unigram, pieces }: &mut Scratch,
    ) -> Result<()> {
        let encode: &mut dyn FnMut(&mut Sink) -> Result<()> = match &self.kind {
            Kind::Bpe(model) => return model.encode_all(words, sinks, &mut None, bpe),
            _ if !FAMILIES => left_out(),
            Kind::Unigram(model) => &mut |sink| model.encode_from(0.0, sink, unigram).map(drop),
            Kind::WordPiece(model) => &mut |sink| model.encode(sink, pieces),
            Kind::WordLevel(model) => &mut |sink| model.encode(sink),
        };
        words.iter().try_for_each(|word| sinks.with(word, &mut *encode))
    }

    /// Draws a spelling of each of `words`, in order. `strength` is BPE's dropout or Unigram's
    /// alpha; the other models have only one spelling.
    pub fn sample_all(
        &self,
        words: &[Word],
        sinks: &mut BatchSink,
        strength: f32,
        random: &mut fastrand::Rng,
        scratch: &mut Scratch,
    ) -> Result<()> {
        match &self.kind {
            Kind::Bpe(model) => {
                let dropout = &mut Some(Dropout { chance: strength, random });
                model.encode_all(words, sinks, dropout, &mut scratch.bpe)
            }
            _ if !FAMILIES => left_out(),
            Kind::Unigram(model) => {
                let mut encode =
                    |sink: &mut Sink| model.sample(strength, random, sink, &mut scratch.unigram);
                words.iter().try_for_each(|word| sinks.with(word, &mut encode))
            }
            Kind::WordPiece(_) | Kind::WordLevel(_) => self.encode_all(words, sinks, scratch),
        }
    }

    /// Cuts long words into pieces that can be encoded apart. Only BPE's can: Unigram's ties
    /// depend on how the sum of all the scores before them was rounded.
    #[inline(never)]
    pub fn cut_long_words(&self, text: &[u8], words: &mut Words) {
        if !matches!(self.kind, Kind::Bpe(_)) {
            return;
        }
        let mut from = 0;
        while let Some(word) = words.next_long_word(from) {
            from = word.end;
            let is_urgent = word.len() > WORTH_THE_SEAMS;
            if let Some(seams) = if is_urgent { self.seams_now() } else { self.seams.get() } {
                seams.cut(text, word, words);
            }
        }
    }

    /// Whether the same bytes may be one token as a word, and several as a piece of one.
    pub fn tells_pieces_from_words(&self) -> bool {
        matches!(&self.kind, Kind::Bpe(model) if model.ignores_merges())
    }

    /// Whether the two sides of a word can be encoded apart wherever this `pair` meets in it.
    /// Unigram's can only be encoded `in_order`, with the score of the first carried over.
    pub fn can_cut(&self, pair: [char; 2], in_order: bool) -> bool {
        let [mut before, mut after] = [[0; 4]; 2];
        let (before, after) = (
            pair[0].encode_utf8(&mut before).as_bytes(),
            pair[1].encode_utf8(&mut after).as_bytes(),
        );
        let is_possible = match &self.kind {
            Kind::Bpe(model) => !model.ignores_merges(),
            _ if !FAMILIES => left_out(),
            Kind::Unigram(model) => {
                in_order && model.knows_either([before, after], &self.unknown_text())
            }
            Kind::WordPiece(_) | Kind::WordLevel(_) => false,
        };
        is_possible && self.seams_now().is_some_and(|seams| seams.can_cut(before, after))
    }

    fn unknown_text(&self) -> Vec<u8> {
        let id = self.spec.model.unknown();
        id.map_or(Vec::new(), |id| self.lexicon(id..id + 1).get(0).into())
    }
}
