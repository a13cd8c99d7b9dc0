//! Fitting text to a number of tokens.
