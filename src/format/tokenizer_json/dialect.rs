//! The two kinds of tokenizer.json.

/// Whose tokenizer.json it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// The one that tokenizers reads.
    Tokenizers,
    /// The one inside a file of `to_bytes`: it knows SentencePiece's components, and added tokens
    /// keep their ids.
    Saved,
}
