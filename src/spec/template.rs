use alloc::vec::Vec;

/// The tokens that a model expects around its input, such as `[CLS] A [SEP] B [SEP]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// For one text.
    pub single: Vec<Slot>,
    /// For two.
    pub pair: Vec<Slot>,
}

/// One place in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The tokens of a text.
    Text {
        /// 0 for the first text, 1 for its pair.
        sequence: u8,
        /// The type id of those tokens.
        type_id: u8,
    },
    /// A fixed token.
    Token {
        /// Its id.
        id: u32,
        /// Its type id.
        type_id: u8,
    },
}

/// Leaves the spaces at either end of a token out of its span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrimOffsets {
    /// A single space at the start of the first token was added by the tokenizer, and stays.
    pub add_prefix_space: bool,
}
