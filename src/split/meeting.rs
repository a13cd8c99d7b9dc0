//! What the pre-tokenizers make of a place where a text might be cut.

/// What becomes of the place between two characters, wherever in a text they meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meeting {
    /// No word holds both. The words before are those of the text up to here, alone.
    BetweenWords,
    /// The same, but that the last of those words goes on. It has these two characters here.
    InWord([char; 2]),
}

impl Meeting {
    pub(super) fn new(is_cut: bool, pair: [char; 2]) -> Self {
        if is_cut { Self::BetweenWords } else { Self::InWord(pair) }
    }
}
