//! A pattern that cuts text into words: one that the scanner knows, or any other.

use super::{
    matcher::Matcher,
    scan::Scanner,
    syntax::{Dialect, parse},
};
use crate::{Result, spec::Pattern};
use alloc::string::String;

pub enum SplitPattern {
    Known(Scanner),
    Other(Matcher),
}

impl SplitPattern {
    /// It is [`Self::Known`] only if the caller finds that the scanner `serves`.
    pub fn new(pattern: &Pattern, serves: &dyn Fn(&Scanner) -> bool) -> Result<Self> {
        let Pattern::Regex(source) = pattern else {
            return Matcher::new(pattern).map(Self::Other);
        };
        if let Some(scanner) = Scanner::of_usual_spelling(source).filter(serves) {
            return Ok(Self::Known(scanner));
        }
        let parsed = parse(source, Dialect::Oniguruma)?;
        match Scanner::recognize(&parsed.alternatives).filter(serves) {
            Some(scanner) => Ok(Self::Known(scanner)),
            None => Matcher::of_parsed(parsed).map(Self::Other),
        }
    }
}

/// A pattern of tiktoken's in Oniguruma's dialect, and its scanner if it has one. A well-known
/// pattern gets its usual spelling.
pub fn from_tiktoken(source: &str) -> Result<(String, Option<Scanner>)> {
    if let Some(scanner) = Scanner::of_usual_spelling(source) {
        return Ok((source.into(), Some(scanner)));
    }
    let parsed = parse(source, Dialect::Tiktoken)?;
    let scanner = Scanner::recognize(&parsed.alternatives);
    let usual = scanner.and_then(|scanner| scanner.usual_spelling());
    Ok((usual.map_or(parsed.source, String::from), scanner))
}
