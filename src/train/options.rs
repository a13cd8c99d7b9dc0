//! What to train.

use crate::setters::setters;
use crate::{Result, error::bail, limits::MAX_ID};
use alloc::{string::String, vec::Vec};

/// The most that [`Options::max_piece_length`] may be, as in SentencePiece.
const MAX_PIECE_LENGTH: u32 = 512;

/// A model, together with the pipeline that it is usually trained in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// GPT-2's: merges of bytes.
    ByteBpe,
    /// SentencePiece's merges of characters.
    Bpe,
    /// SentencePiece's unigram language model.
    Unigram,
    /// Uncased BERT's.
    WordPiece,
    /// SentencePiece's piece per word.
    Word,
    /// SentencePiece's piece per character.
    Char,
}

impl Kind {
    /// Whether the result can be written as a SentencePiece `.model` file.
    pub fn is_sentencepiece(self) -> bool {
        !matches!(self, Self::ByteBpe | Self::WordPiece)
    }
}

/// The rules that rewrite text before anything else sees it. They are stored in the model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normalization {
    /// No rules.
    Identity,
    /// Unicode's compatibility composition.
    Nfkc,
    /// That, and control characters go, and every kind of space becomes a plain one.
    NmtNfkc,
    /// SentencePiece's TSV: on each line hex code points, a tab, and those that replace them.
    Rules(String),
}

/// A special token that plays a part. What is `None` is left to the [`Kind`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Role {
    /// Its spelling.
    pub token: Option<String>,
    /// Its id, or -1 to do without it.
    pub id: Option<i32>,
}

/// Everything that decides a vocabulary but the corpus. What is `None` is left to the [`Kind`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The model and its pipeline.
    pub kind: Kind,
    /// The final size, reserved tokens included. A small corpus may not fill it.
    pub vocab_size: u32,
    /// Stands for text that cannot be spelled.
    pub unk: Role,
    /// Starts a text. WordPiece's is `[CLS]`.
    pub bos: Role,
    /// Ends a text. WordPiece's is `[SEP]`.
    pub eos: Role,
    /// Fills a short row.
    pub pad: Role,
    /// Further control tokens, which text does not spell unless a call allows it.
    pub special_tokens: Vec<String>,
    /// Pieces that are always kept whole.
    pub user_defined_symbols: Vec<String>,
    /// The share of the corpus's characters that get a token of their own.
    pub character_coverage: Option<f64>,
    /// The most characters in a token, or for [`Kind::ByteBpe`] the most bytes.
    pub max_piece_length: Option<u32>,
    /// How text is rewritten.
    pub normalization: Option<Normalization>,
    /// Whether text is put in lower case.
    pub lowercase: Option<bool>,
    /// The rest applies only to SentencePiece's kinds.
    pub sentencepiece: SentencePieceOptions,
}

/// The options that only SentencePiece's kinds have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SentencePieceOptions {
    /// A character with no token is spelled with the tokens `<0x00>` to `<0xFF>`. If `None`,
    /// it is on but for [`Kind::Word`], whose unknown words would decode with their `▁`.
    pub byte_fallback: Option<bool>,
    /// No piece mixes scripts, nor letters with digits or punctuation.
    pub split_by_script: bool,
    /// Each digit is a piece.
    pub split_digits: bool,
    /// A space is put before the text, so that its first word is spelled like any other.
    pub add_dummy_prefix: bool,
    /// Spaces at the ends go, and all but one of each run.
    pub remove_extra_whitespaces: bool,
}

impl SentencePieceOptions {
    setters! {
        split_by_script: bool,
        split_digits: bool,
        add_dummy_prefix: bool,
        remove_extra_whitespaces: bool;
        ?byte_fallback: bool,
    }
}

impl Default for SentencePieceOptions {
    fn default() -> Self {
        Self {
            byte_fallback: None,
            split_by_script: true,
            split_digits: false,
            add_dummy_prefix: true,
            remove_extra_whitespaces: true,
        }
    }
}

impl Options {
    setters! {
        unk: Role,
        bos: Role,
        eos: Role,
        pad: Role,
        special_tokens: Vec<String>,
        user_defined_symbols: Vec<String>,
        sentencepiece: SentencePieceOptions;
        ?character_coverage: f64,
        ?max_piece_length: u32,
        ?normalization: Normalization,
        ?lowercase: bool,
    }

    /// The defaults of `kind`.
    pub fn new(kind: Kind, vocab_size: u32) -> Self {
        Self {
            kind,
            vocab_size,
            unk: Role::default(),
            bos: Role::default(),
            eos: Role::default(),
            pad: Role::default(),
            special_tokens: Vec::new(),
            user_defined_symbols: Vec::new(),
            character_coverage: None,
            max_piece_length: None,
            normalization: None,
            lowercase: None,
            sentencepiece: SentencePieceOptions::default(),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check(self.vocab_size, self.coverage(), self.longest_piece())
    }

    pub(super) fn coverage(&self) -> f64 {
        self.character_coverage.unwrap_or(if self.kind.is_sentencepiece() { 0.9995 } else { 1.0 })
    }

    pub(super) fn longest_piece(&self) -> u32 {
        self.max_piece_length.unwrap_or(match self.kind {
            Kind::Bpe | Kind::Unigram | Kind::Char => 16,
            Kind::ByteBpe | Kind::WordPiece | Kind::Word => 256,
        })
    }

    pub(super) fn rules(&self) -> &Normalization {
        let usual = match self.kind.is_sentencepiece() {
            true => &Normalization::NmtNfkc,
            false => &Normalization::Identity,
        };
        self.normalization.as_ref().unwrap_or(usual)
    }

    pub(super) fn lowercases(&self) -> bool {
        self.lowercase.unwrap_or(self.kind == Kind::WordPiece)
    }

    pub(super) fn has_byte_pieces(&self) -> bool {
        self.kind.is_sentencepiece()
            && self.sentencepiece.byte_fallback.unwrap_or(self.kind != Kind::Word)
    }
}

/// How to train [like](super::Trainer::like) a tokenizer, or [extend](super::Trainer::extend) it.
/// All else is that tokenizer's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdaptOptions {
    /// The final size, with the tokens that are kept. A small corpus may not fill it.
    pub vocab_size: u32,
    /// Further control tokens.
    pub special_tokens: Vec<String>,
    /// The share of the corpus's characters that have a token of their own.
    pub character_coverage: Option<f64>,
    /// The most characters in a new token, or in a byte-level vocabulary the most bytes.
    pub max_piece_length: Option<u32>,
}

impl AdaptOptions {
    setters! {
        special_tokens: Vec<String>;
        ?character_coverage: f64,
        ?max_piece_length: u32,
    }

    /// The defaults.
    pub fn new(vocab_size: u32) -> Self {
        Self {
            vocab_size,
            special_tokens: Vec::new(),
            character_coverage: None,
            max_piece_length: None,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check(
            self.vocab_size,
            self.character_coverage.unwrap_or(1.0),
            self.max_piece_length.unwrap_or(1),
        )
    }
}

fn check(vocab_size: u32, coverage: f64, longest_piece: u32) -> Result<()> {
    if vocab_size > MAX_ID + 1 {
        bail!(LimitExceeded, "the vocabulary size must be at most {}", MAX_ID + 1);
    }
    if !(coverage > 0.0 && coverage <= 1.0) {
        bail!(InvalidArgument, "the character coverage must be above 0 and at most 1");
    }
    if !(1..=MAX_PIECE_LENGTH).contains(&longest_piece) {
        bail!(InvalidArgument, "the longest piece must be from 1 to {MAX_PIECE_LENGTH}");
    }
    Ok(())
}
