//! Batches for training language models.

mod mask;
mod pack;
mod rows;

pub use mask::{IGNORED, MaskOptions, Masked};
pub use pack::{PackOptions, Packed, pack};
pub use rows::Rows;
