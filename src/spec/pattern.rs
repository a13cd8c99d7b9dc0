use alloc::string::String;

/// What a normaliser, splitter or decoder looks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// This very text.
    Literal(String),
    /// A regular expression in Oniguruma's dialect.
    Regex(String),
}
