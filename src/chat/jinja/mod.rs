//! Jinja as transformers sets it up, with the origin of every byte that it writes.
//!
//! minijinja parses and runs a template. Whatever can make a string is done here instead: as Python
//! does it, and so that the string keeps its origins.

mod call;
mod collections;
mod date;
mod environment;
mod format;
mod helpers;
mod operators;
mod print;
mod program;
mod source;
mod strings;
mod tracer;

pub use print::json;
pub use program::Program;
pub use strings::is_space;
pub use tracer::Tracer;
