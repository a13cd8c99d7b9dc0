//! The tokenizing engine, as the npm package calls it.
//!
//! A tokenizer is a handle. On the hot calls, JavaScript writes texts straight into a buffer that
//! stays in place, and reads the results from where they lie, so nothing is allocated here.

mod allocator;
mod budget;
mod collate;
mod decode;
mod encode;
mod failure;
mod files;
mod host;
mod inbox;
mod inspect;
mod options;
mod state;
mod utf16;
