//! How the text that a model reads relates to the spellings in its vocabulary.

/// Two stages only respell text: one writes bytes as `Ġ` and its kin, the other spaces as `▁`.
/// The engine undoes that in the vocabulary, once, and then need not do it to every text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The model reads what the vocabulary has.
    AsWritten,
    /// The model reads raw bytes.
    Bytes,
    /// The model reads a space wherever the vocabulary has `▁`.
    PlainSpaces,
}
