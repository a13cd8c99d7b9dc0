//! The tokenizing engine, as the npm package calls it. docs/architecture.md has the protocol.
//!
//! A tokenizer is a handle. On the hot calls, JavaScript writes texts straight into a buffer that
//! stays in place, and reads the results from where they lie, so nothing is allocated here.

#![cfg_attr(not(feature = "whole"), no_std, allow(dead_code))]

extern crate alloc;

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

// The calls that `subword/lite/…` makes too.
mod budget;
mod bundled;
mod decode;
mod early_stop;
mod encode;
mod stream;
mod tokens;

// The other calls.
#[cfg(feature = "whole")]
mod batch;
#[cfg(feature = "whole")]
mod chunk;
#[cfg(feature = "whole")]
mod collate;
#[cfg(feature = "whole")]
mod decode_more;
#[cfg(feature = "whole")]
mod explain;
#[cfg(feature = "whole")]
mod files;
#[cfg(feature = "whole")]
mod inspect;
#[cfg(feature = "whole")]
mod parts;
