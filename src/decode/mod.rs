//! From ids back to text.
//!
//! A spec's decoders are lowered to a chain of small steps, each of which passes on whatever no
//! later token can change. Run token by token, the chain decodes anything, and is its own stream.
//!
//! In the pipelines of real models only the first token or so is treated differently: once the
//! chain has *settled*, each token stands for fixed bytes. Those are worked out once, into a slab,
//! and the rest of a text is copied from there.

mod chain;
mod decoding;
mod limit;
mod literal;
mod options;
mod pieces;
mod slab;
mod step;
mod stream;
mod utf16;
mod utf8;

pub(crate) use decoding::special_by_id;
pub use decoding::{Decoding, Source};
pub use options::DecodeOptions;
pub use stream::{DecodeStream, Stream};
pub use utf16::to_utf16;
