//! A model's folder, opened as transformers opens it.
//!
//! `layout` finds the vocabulary among the files, and `config` reads the others. Their class, a row
//! of `classes`, says what to build around a vocabulary (`bare`, `pieces`) or to change in a
//! tokenizer.json (`adjust`). `tokens` and `template` complete it. `open` calls them in that order.

mod adjust;
mod bare;
mod class;
mod classes;
mod config;
mod files;
mod languages;
mod layout;
mod open;
#[cfg(feature = "std")]
mod path;
mod pieces;
mod save;
mod template;
mod tokens;

pub use layout::{Wanted, overriding_files, wanted_files};
pub use open::{read, read_files};
#[cfg(feature = "std")]
pub use path::read_path;
pub use save::to_files;
