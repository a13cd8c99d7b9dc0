//! The engine for any pattern: a small backtracking machine, as the references have.
//!
//! Split patterns are mostly runs of one class, so a run is a single instruction with a loop of its
//! own, and no alternative is tried whose first character is not there.

mod program;
mod search;

pub use program::Program;
