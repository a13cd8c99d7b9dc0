//! Text as the stages see it: its characters, its words, and the edits made to it.

pub mod byte_block;
pub mod byte_level;
pub mod byte_set;
pub mod marker;
pub mod rewrite;
pub mod surroundings;
pub mod tokens;
pub mod unicode;
pub mod utf8;
pub mod words;
