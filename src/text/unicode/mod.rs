//! Unicode properties, from the tables that `build/` generates.
//!
//! The references take each property from a different library, and so from a different version of
//! Unicode. Each function says which it follows.

/// The bytes of a table that the build script wrote.
macro_rules! generated {
    ($($name:literal),+) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $($name),+))
    };
}

/// The [`Runs`](runs::Runs) that the build script wrote under this name.
macro_rules! runs {
    ($name:literal) => {
        Runs::new(generated!($name, ".lengths"), generated!($name, ".values"))
    };
}

mod char_set;
mod class;
pub mod decomposition;
mod grapheme;
mod grapheme_kind;
pub mod named;
mod runs;

use runs::Runs;

pub use char_set::CharSet;
pub use class::{
    Class, NUMERIC, PUNCTUATION, Properties, WORD, class, is_word, properties, properties_under,
};
pub use grapheme::{is_grapheme_boundary, joins_a_neighbour};

static BERT: Runs = runs!("bert");
static MARKS: Runs = runs!("marks");
static SCRIPTS: Runs = runs!("scripts");

/// Controls, format characters and private use, in Unicode 8.
pub fn is_control(c: char) -> bool {
    BERT.get(c) & 1 != 0
}

/// `\p{Mn}` in Unicode 8.
pub fn is_nonspacing_mark(c: char) -> bool {
    BERT.get(c) & 2 != 0
}

/// `\p{M}` in Unicode 9.
pub fn is_mark(c: char) -> bool {
    MARKS.get(c) != 0
}

/// The script of a character in Unicode 9, where kana count as Han.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Script(u8);

impl Script {
    /// A space, or a character that was not yet assigned.
    pub const ANY: Self = Self(0);
    /// Digits, punctuation and symbols.
    pub const COMMON: Self = Self(1);
    /// Marks that take the script of their letter.
    pub const INHERITED: Self = Self(2);
}

/// The script of `c`.
pub fn script(c: char) -> Script {
    Script(SCRIPTS.get(c))
}
