//! The two ways to look text up: a hashed [`key`] for a whole word, and a [`trie`] for prefixes.

pub mod key;
pub mod trie;
