use alloc::{string::String, vec::Vec};

/// How a word becomes tokens.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// Start from characters, and join neighbours in a learned order.
    Bpe(Bpe),
    /// Take the longest token that fits, again and again.
    WordPiece(WordPiece),
    /// Take the most probable of all the ways to spell the word.
    Unigram(Unigram),
    /// Look the whole word up.
    WordLevel {
        /// Stands for any other word.
        unknown: Option<u32>,
    },
    /// One of SentencePiece's models, whose ties, sums and unknowns follow that library.
    SentencePiece(SentencePiece),
}

impl Model {
    /// The token that stands for text that cannot be spelled, if there is one.
    pub fn unknown(&self) -> Option<u32> {
        match self {
            Self::Bpe(Bpe { unknown, .. })
            | Self::WordPiece(WordPiece { unknown, .. })
            | Self::Unigram(Unigram { unknown, .. })
            | Self::WordLevel { unknown } => *unknown,
            Self::SentencePiece(model) => model.unknown(),
        }
    }

    /// Whether such text is spelled with the tokens `<0x00>` to `<0xFF>`.
    pub fn falls_back_on_bytes(&self) -> bool {
        match self {
            Self::Bpe(Bpe { byte_fallback, .. })
            | Self::Unigram(Unigram { byte_fallback, .. })
            | Self::SentencePiece(SentencePiece { byte_fallback, .. }) => *byte_fallback,
            Self::WordPiece(_) | Self::WordLevel { .. } => false,
        }
    }
}

/// Byte-pair encoding.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bpe {
    /// The earliest that applies goes first.
    pub merges: Vec<Merge>,
    /// Stands for a character that is not in the vocabulary. Without it, that is left out.
    pub unknown: Option<u32>,
    /// The unknown token that the file names, if the vocabulary lacks it. Text that needs it is
    /// then refused.
    pub missing_unknown: Option<String>,
    /// A run of unknown characters is one token.
    pub fuse_unknown: bool,
    /// An unknown character is spelled with the tokens `<0x00>` to `<0xFF>`.
    pub byte_fallback: bool,
    /// A word that is in the vocabulary is one token, whether or not the merges lead there.
    pub ignore_merges: bool,
    /// Marks each token but the first of a word; often empty.
    pub continuing_prefix: String,
    /// Marks the last token of a word; often empty.
    pub end_suffix: String,
    /// The chance of skipping a merge that the file suggests. It applies only when sampling.
    pub dropout: Option<f32>,
}

/// Two neighbouring tokens, and the one that they become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    /// The first token's id.
    pub left: u32,
    /// The second token's id.
    pub right: u32,
    /// The id of the two joined.
    pub result: u32,
}

/// BERT's model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordPiece {
    /// Stands for a word that cannot be spelled.
    pub unknown: Option<u32>,
    /// Marks each token but the first of a word: `##`.
    pub continuing_prefix: String,
    /// A word of more characters is unknown.
    pub max_word_chars: u32,
}

/// A unigram language model.
#[derive(Clone, Debug, PartialEq)]
pub struct Unigram {
    /// Each token's log probability, by id.
    pub scores: Vec<f64>,
    /// Stands for a run of characters that are not in the vocabulary.
    pub unknown: Option<u32>,
    /// Such a run is spelled with the tokens `<0x00>` to `<0xFF>`.
    pub byte_fallback: bool,
}

/// The model of a SentencePiece `.model` file.
#[derive(Clone, Debug, PartialEq)]
pub struct SentencePiece {
    /// Which of the four it is.
    pub algorithm: Algorithm,
    /// By id: a log probability for Unigram, and for BPE a priority, the highest first.
    pub scores: Vec<f32>,
    /// By id. Exactly one is [`PieceKind::Unknown`].
    pub kinds: Vec<PieceKind>,
    /// An unknown character is spelled with the [`PieceKind::Byte`] pieces.
    pub byte_fallback: bool,
    /// `▁` ends a word, where it usually starts one.
    pub whitespace_as_suffix: bool,
    /// For a model whose ids come from a dictionary of their own, as Marian's do: the pieces that
    /// it lacks, with their scores. Each is found like any other, and gives the unknown id. Unknown
    /// text, in turn, gives the id of the [`PieceKind::Control`] piece that spells it, if any does.
    pub unlisted: Option<Vec<(String, f32)>>,
}

impl SentencePiece {
    pub(crate) fn unknown(&self) -> Option<u32> {
        self.kinds.iter().position(|&kind| kind == PieceKind::Unknown).map(|id| id as u32)
    }
}

/// SentencePiece's `model_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The most probable spelling.
    Unigram,
    /// Neighbours join when they spell a piece, the best score first.
    Bpe,
    /// A piece per word.
    Word,
    /// A piece per character.
    Char,
}

/// The part that a piece plays in a SentencePiece model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceKind {
    /// Learned from text.
    Normal,
    /// Stands for text that cannot be spelled.
    Unknown,
    /// Never comes from text, such as `<s>`.
    Control,
    /// Always kept whole.
    UserDefined,
    /// Switched off.
    Unused,
    /// One of `<0x00>` to `<0xFF>`.
    Byte,
}

/// The byte that a token such as `<0x0A>` stands for.
pub(crate) fn byte_of_token(token: &str) -> Option<u8> {
    let digits = token.strip_prefix("<0x")?.strip_suffix('>')?;
    let is_plain =
        digits.len() == 2 && digits.bytes().all(|c| matches!(c, b'0'..=b'9' | b'A'..=b'F'));
    u8::from_str_radix(digits, 16).ok().filter(|_| is_plain)
}

/// SentencePiece's score for a user-defined piece: above any learned one, so that it nearly always wins.
pub(crate) fn user_defined_score(piece: &str) -> f64 {
    0.1 * (piece.len() as f64 - 1.0)
}
