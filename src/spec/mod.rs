//! Plain data that describes any tokenizer.
//!
//! Every file format is read into a [`Spec`] and written from one, and the engine is compiled from
//! one. Legacy spellings and nested sequences end in the readers, so each idea has one form here.

mod byte_merges;
mod decoder;
mod model;
mod normalizer;
mod pattern;
pub mod patterns;
mod piece_merges;
mod pre_tokenizer;
mod settings;
mod spellings;
mod template;
mod vocab;
mod vocab_index;

use alloc::{string::String, vec::Vec};

pub use decoder::Decoder;
pub use model::{Algorithm, Bpe, Merge, Model, PieceKind, SentencePiece, Unigram, WordPiece};
pub(crate) use model::{byte_of_token, user_defined_score};
pub use normalizer::{Normalizer, SentencePieceNormalizer};
pub use pattern::Pattern;
pub use pre_tokenizer::{Metaspace, PreTokenizer, Prepend, SplitBehavior};
pub use settings::{Origin, Roles, Settings, Side, StoredPadding, StoredTruncation, Truncation};
pub(crate) use spellings::Spellings;
pub use template::{Slot, Template, TrimOffsets};
pub(crate) use vocab::Sizes;
pub use vocab::Vocab;
pub use vocab_index::VocabIndex;

/// A whole tokenizer. The stages are listed in the order in which text meets them.
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    /// Tokens that are found in the text as they are, before the model sees it.
    pub added_tokens: Vec<AddedToken>,
    /// Rewrites of the text, in order.
    pub normalizers: Vec<Normalizer>,
    /// Cuts of the text into words, in order.
    pub pre_tokenizers: Vec<PreTokenizer>,
    /// The model's tokens. Added tokens may lie outside it.
    pub vocab: Vocab,
    /// How a word becomes tokens.
    pub model: Model,
    /// Whether spaces are left out of the tokens' spans.
    pub trim_offsets: Option<TrimOffsets>,
    /// The tokens that go around a text or a pair.
    pub template: Option<Template>,
    /// How tokens become text again, in order. With `None` they are joined by spaces.
    pub decoders: Option<Vec<Decoder>>,
    /// Defaults and roles, which do not change the ids of plain text.
    pub settings: Settings,
}

impl Spec {
    /// A tokenizer that is only a model.
    pub fn new(vocab: Vocab, model: Model) -> Self {
        Self {
            added_tokens: Vec::new(),
            normalizers: Vec::new(),
            pre_tokenizers: Vec::new(),
            vocab,
            model,
            trim_offsets: None,
            template: None,
            decoders: None,
            settings: Settings::default(),
        }
    }

    /// Whether the decoders read tokens in the byte alphabet, in which added tokens are not written.
    pub(crate) fn decodes_byte_alphabet(&self) -> bool {
        self.decoders.iter().flatten().any(|step| matches!(step, Decoder::ByteLevel))
            && !self.normalizers.iter().any(|step| matches!(step, Normalizer::ByteLevel))
    }

    /// The highest id plus one, added tokens included.
    pub fn vocab_size(&self) -> u32 {
        self.added_tokens.iter().map(|token| token.id + 1).fold(self.vocab.len(), u32::max)
    }
}

/// A token that is matched as a literal, ahead of the model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddedToken {
    /// Its id. Where two share one, both are matched and the first spells it.
    pub id: u32,
    /// Its spelling.
    pub content: String,
    /// It is a control token: callers choose whether text may spell it, and decoding can skip it.
    pub special: bool,
    /// It is looked for in the normalised text, in its own normalised form.
    pub normalized: bool,
    /// It does not match inside a word.
    pub single_word: bool,
    /// It takes in the whitespace before it.
    pub lstrip: bool,
    /// It takes in the whitespace after it.
    pub rstrip: bool,
}
