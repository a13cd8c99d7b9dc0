use super::{pattern::Pattern, pre_tokenizer::Metaspace};
use alloc::{string::String, vec::Vec};

/// One step from a list of tokens back to text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decoder {
    /// Turns printable characters back into the bytes that they stand for.
    ByteLevel,
    /// Joins marked tokens to the one before, and puts spaces between the others.
    WordPiece {
        /// The mark: `##`.
        prefix: String,
        /// Drops the space before punctuation and English contractions.
        cleanup: bool,
    },
    /// Turns `▁` back into spaces, but for the one that was prepended.
    Metaspace(Metaspace),
    /// Turns the mark at the end of a word into a space.
    Bpe {
        /// The mark: `</w>`.
        suffix: String,
    },
    /// Collapses the repeats and blanks of a speech model's output.
    Ctc {
        /// The blank.
        pad_token: String,
        /// Stands for a space.
        word_delimiter: String,
        /// As for WordPiece.
        cleanup: bool,
    },
    /// Replaces every match in each token.
    Replace {
        /// What to find.
        pattern: Pattern,
        /// What to put there.
        content: String,
    },
    /// Turns `<0x41>` into that byte.
    ByteFallback,
    /// Joins the tokens, so that later steps see one.
    Fuse,
    /// Drops a character from the ends of each token.
    Strip {
        /// The character.
        content: char,
        /// At most so many from the start.
        start: u32,
        /// At most so many from the end.
        stop: u32,
    },
    /// Drops all whitespace from the ends of each token, as Python's `strip` does.
    Trim,
    /// SentencePiece's own decoding, which goes by the kinds of the model's pieces and by how its
    /// normaliser treats spaces.
    SentencePiece {
        /// What the unknown piece reads as: ` ⁇ `.
        unknown_surface: String,
    },
    /// Joins the tokens, and rewrites them by a SentencePiece character map, by longest match.
    Denormalize(Vec<u8>),
}
