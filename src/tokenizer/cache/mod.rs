//! The tokens of words seen before, in a fixed amount of memory.
//!
//! Nearly every word of a text has come up already, so this is where encoding spends its time.
//! Short words, which are their own keys, are looked up in a [`Batch`]. Long ones are recalled
//! from the [`Cache`] one by one.

mod batch;
mod packed;
mod passes;
mod table;
#[cfg(test)]
mod tests;

pub use batch::Batch;
pub use table::Cache;
