use super::pattern::Pattern;
use alloc::{string::String, vec::Vec};

/// A rewrite of the text before it is cut into words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normalizer {
    /// BERT's four steps, in this order.
    Bert {
        /// Drops control characters, and turns whitespace into spaces.
        clean_text: bool,
        /// Puts spaces around each Chinese character.
        space_chinese: bool,
        /// Decomposes, then drops non-spacing marks.
        strip_accents: bool,
        /// Lower-cases.
        lowercase: bool,
    },
    /// Unicode's canonical composition.
    Nfc,
    /// Unicode's canonical decomposition.
    Nfd,
    /// Unicode's compatibility composition.
    Nfkc,
    /// Unicode's compatibility decomposition.
    Nfkd,
    /// A SentencePiece character map, applied as tokenizers does: grapheme by grapheme.
    Precompiled(Vec<u8>),
    /// Lower-cases each character.
    Lowercase,
    /// Drops combining marks.
    StripAccents,
    /// Drops whitespace from the ends.
    Strip {
        /// From the start.
        left: bool,
        /// From the end.
        right: bool,
    },
    /// Replaces every match.
    Replace {
        /// What to find.
        pattern: Pattern,
        /// What to put there.
        content: String,
    },
    /// Puts this before any text that is not empty.
    Prepend(String),
    /// Drops some control characters, and turns others into spaces.
    Nmt,
    /// Spells each byte as a printable character.
    ByteLevel,
    /// SentencePiece's own normaliser.
    SentencePiece(SentencePieceNormalizer),
}

/// The `normalizer_spec` of a `.model` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SentencePieceNormalizer {
    /// The name of its rules, such as `nmt_nfkc`. Only a label.
    pub name: String,
    /// A character map, applied by longest match. Empty for none.
    pub charsmap: Vec<u8>,
    /// The model's user-defined pieces, which the map leaves alone.
    pub protected: Vec<String>,
    /// Adds a space, so that the first word is spelled like any other.
    pub add_dummy_prefix: bool,
    /// Drops spaces at the ends, and all but one of each run.
    pub remove_extra_whitespaces: bool,
    /// Spells a space as `▁`.
    pub escape_whitespaces: bool,
    /// The added space goes at the end.
    pub whitespace_as_suffix: bool,
}
