//! The containers behind the models: a hashed [`key`] for a whole word, a [`trie`] for prefixes,
//! an [`id_set`], and a [`gradual`] way to build any of them.

pub mod char_map;
pub mod gradual;
pub mod id_set;
pub mod key;
pub mod trie;
