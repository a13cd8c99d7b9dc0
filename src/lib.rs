//! Tokenizers for every model family, exact to their references.

#![no_std]

extern crate alloc;

pub mod budget;
pub mod byte_level;
pub mod collate;
pub mod decode;
mod error;
pub mod format;
pub mod inputs;
pub mod limits;
pub mod normalize;
pub mod regex;
pub mod rewrite;
mod scan;
pub mod spec;
pub mod split;
mod tokens;
pub mod train;
mod trie;
mod unicode;
mod utf8;
mod words;

pub use error::{Error, ErrorKind, Result};
pub use spec::Spec;
pub use tokens::{Span, Tokens};
pub use words::Words;
