//! What every normaliser does.

use crate::{Result, text::rewrite::Draft};

/// One normaliser, compiled.
pub trait Step: Send + Sync {
    fn apply(&self, draft: &mut Draft) -> Result<()>;

    /// Whether a text can be cut wherever these two characters meet: the output for the text
    /// before the cut, alone, is how the whole output starts, and the rest of the output depends on
    /// nothing earlier than `before`. No is always a safe answer.
    fn can_cut(&self, _before: char, _after: char) -> bool {
        false
    }

    /// If this step spells each space as `▁`, makes it spell each `▁` as a space instead.
    fn spell_with_spaces(&mut self) -> bool {
        false
    }
}
