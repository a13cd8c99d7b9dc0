//! From the text of a pattern to its parsed form.

mod classes;
mod names;
mod node;
mod parser;
mod reader;

use crate::{Result, error::bail};
use alloc::{string::String, vec::Vec};
use parser::Parser;

pub use node::{Node, Run, UNBOUNDED, cannot_fail};
pub use reader::Dialect;

pub struct Parsed {
    /// What is tried at each place in a text, in order.
    pub alternatives: Vec<Node>,
    /// The pattern in Oniguruma's dialect.
    pub source: String,
}

pub fn parse(source: &str, dialect: Dialect) -> Result<Parsed> {
    if !cfg!(feature = "regex") {
        bail!(Unsupported, "the pattern `{source}` needs the `regex` feature");
    }
    let mut parser = Parser::new(source, dialect);
    let mut alternatives = parser.pattern()?.into_alternatives();
    alternatives.iter_mut().for_each(Node::settle_runs);
    Ok(Parsed { alternatives, source: parser.reader.into_respelled() })
}
