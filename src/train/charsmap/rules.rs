//! A character map before it is compiled.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// What replaces what.
#[derive(Default)]
pub(super) struct Rules {
    pub replacements: BTreeMap<String, String>,
    /// The characters that may stand in for one in a key of several, as `ｶ` does for `カ`.
    /// Spelling these out would turn 17,000 rules into 225,000.
    pub variants: BTreeMap<char, Vec<char>>,
}
