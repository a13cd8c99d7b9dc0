//! Pre-tokenizers: the stage that cuts text into words.
