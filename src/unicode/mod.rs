//! Unicode properties, from the tables that `build/` generates.
//!
//! The references take each property from a different library, and so from a different version of
//! Unicode. Each function says which it follows.

mod class;

pub use class::{Class, class, is_numeric, is_punctuation, is_word};
