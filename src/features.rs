//! What a build leaves out.
//!
//! Without the feature `families`, only tokenizers like OpenAI's open. All the code is still
//! compiled and checked, but the stages test [`FAMILIES`] before they reach for anything else, so
//! the linker drops it.

/// Whether every kind of model, normaliser, pre-tokenizer and decoder is built in.
pub const FAMILIES: bool = cfg!(feature = "families");

/// Stands in for the code that no tokenizer can reach, as one that needs it does not open.
#[cold]
pub fn left_out() -> ! {
    unreachable!("the feature `families` is off")
}
