//! Tokenizers for every model family, exact to their references.

#![no_std]

extern crate alloc;

mod added;
pub mod budget;
pub mod byte_level;
pub mod collate;
pub mod decode;
mod error;
pub mod format;
pub mod inputs;
mod key;
pub mod limits;
mod model;
pub mod normalize;
pub mod regex;
pub mod rewrite;
mod scan;
pub mod spec;
pub mod split;
mod tokenizer;
mod tokens;
pub mod train;
mod trie;
mod unicode;
mod utf8;
mod words;

pub use error::{Error, ErrorKind, Result};
pub use model::MergeStep;
pub use spec::Spec;
pub use tokenizer::{
    AllowedSpecial, ExplainedToken, ExplainedWord, Explanation, Sample, TextOptions, TokenKind,
    Tokenizer,
};
pub use tokens::{Span, Tokens};
pub use words::Words;
