use super::pattern::Pattern;

/// A cut of the text into words. No token crosses a cut.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PreTokenizer {
    /// Drops whitespace and isolates punctuation.
    Bert,
    /// Spells each byte as a printable character, so that a vocabulary covers any text.
    ByteLevel {
        /// First puts a space before each word that has none.
        add_prefix_space: bool,
        /// Then splits with [`patterns::GPT2`](super::patterns::GPT2).
        use_regex: bool,
    },
    /// Spells spaces with a visible character.
    Metaspace(Metaspace),
    /// Cuts at each match of a pattern.
    Split {
        /// The delimiter.
        pattern: Pattern,
        /// What becomes of it.
        behavior: SplitBehavior,
        /// The delimiter is whatever does not match.
        invert: bool,
    },
    /// Keeps the matches of `\w+|[^\w\s]+`.
    Whitespace,
    /// Drops whitespace.
    WhitespaceSplit,
    /// Cuts at each punctuation character.
    Punctuation(SplitBehavior),
    /// Cuts digits from the rest.
    Digits {
        /// And from each other.
        individual: bool,
    },
    /// Drops this character.
    CharDelimiter(char),
    /// Cuts after every so many characters.
    FixedLength(u32),
    /// Cuts where the script changes.
    UnicodeScripts,
}

/// SentencePiece's way with spaces, as tokenizer.json has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metaspace {
    /// What a space becomes: `▁`.
    pub replacement: char,
    /// Where one is put before text that has none.
    pub prepend: Prepend,
    /// Each one starts a word.
    pub split: bool,
}

/// Which pieces of text get a leading `▁`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prepend {
    /// All.
    Always,
    /// Only the one at the very start of the caller's text.
    First,
    /// None.
    Never,
}

/// What becomes of a delimiter, shown on `a--b` split at `-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitBehavior {
    /// `a`, `b`
    Removed,
    /// `a`, `-`, `-`, `b`
    Isolated,
    /// `a-`, `-`, `b`
    MergedWithPrevious,
    /// `a`, `-`, `-b`
    MergedWithNext,
    /// `a`, `--`, `b`
    Contiguous,
}
