//! Shared with the build script, which writes the table of these.

/// How a character behaves at a grapheme boundary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Other,
    Control,
    Prepend,
    Extend,
    /// A virama, which extends a consonant and joins it to the next.
    Linker,
    SpacingMark,
    Consonant,
    Pictograph,
    // The parts of a Hangul syllable, and a whole one.
    Leading,
    Vowel,
    Trailing,
    Syllable,
}
