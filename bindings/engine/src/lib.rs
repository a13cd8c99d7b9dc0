//! The tokenizing engine, as the npm package calls it. docs/architecture.md has the protocol.
//!
//! A tokenizer is a handle. On the hot calls, JavaScript writes texts straight into a buffer that
//! stays in place, and reads the results from where they lie, so nothing is allocated here.

// How a call arrives and returns.
mod allocator;
mod call;
mod choices;
mod failure;
mod host;
mod inbox;
mod memory;
mod options;
mod state;
mod tokenizers;
mod utf16;

// The calls.
mod budget;
mod chunk;
mod collate;
mod decode;
mod encode;
mod explain;
mod files;
mod inspect;
