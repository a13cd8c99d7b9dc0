//! Tokenizers for every model family, exact to their references: byte-level BPE, SentencePiece,
//! WordPiece and Unigram. Without its default features the crate is `no_std`.
//!
//! A file in any [`format`] is read into a [`Spec`], and a [`Tokenizer`] is compiled from that.
//!
//! ```
//! use subword::{Tokenizer, format::{self, ReadOptions}};
//!
//! // BERT's vocab.txt: a token on each line. A tokenizer.json or a .model opens the same way.
//! let file = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nhello\ntoken\n##izers\n!\n";
//! let tokenizer = Tokenizer::new(format::read(file.as_bytes(), &ReadOptions::default())?)?;
//!
//! let ids = tokenizer.encode("Hello tokenizers!")?;
//! assert_eq!(ids, [2, 5, 6, 7, 8, 3]);
//! assert_eq!(tokenizer.decode(&ids, true)?, "hello tokenizers!");
//! # Ok::<(), subword::Error>(())
//! ```
//!
//! [`inputs`] adds padding, truncation and batches, [`budget`] fits text to a number of tokens,
//! and [`train`] learns a new vocabulary.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(feature = "chat")]
extern crate std;

pub mod budget;
#[cfg(feature = "chat")]
pub mod chat;
pub mod collate;
pub mod decode;
mod error;
mod features;
pub mod format;
pub mod inputs;
pub mod limits;
mod model;
mod normalize;
mod pattern;
#[doc(hidden)]
pub mod reserve;
mod setters;
pub mod spec;
mod split;
mod table;
mod text;
mod tokenizer;
pub mod train;

pub use error::{Error, ErrorKind, Result};
pub use model::MergeStep;
pub use spec::Spec;
#[doc(hidden)]
pub use text::utf8;
use text::words::Words;
pub use text::{
    byte_level,
    tokens::{Span, Tokens},
};
pub use tokenizer::{
    AllowedSpecial, ExplainedToken, ExplainedWord, Explanation, Sample, TextOptions, TokenKind,
    Tokenizer, WordExplanation,
};

/// Runs the example of the crate's page.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Page;
