//! Tokenizers for every model family, exact to their references.

#![no_std]

extern crate alloc;

pub mod byte_level;
mod error;
pub mod limits;
pub mod regex;
pub mod spec;
pub mod split;
mod tokens;

pub use error::{Error, ErrorKind, Result};
pub use spec::Spec;
pub use tokens::{Span, Tokens};
