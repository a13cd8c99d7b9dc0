//! Pre-tokenizers: the stage that cuts text into words.

mod words;

pub use words::Words;
