//! The values that options choose among. JavaScript imports each enum, and so knows no number.

use subword::{budget, inputs, inputs::Truncate, spec};
use wasm_bindgen::prelude::*;

/// An exported enum that stands for a type of the core.
pub trait Choice {
    type Meaning;

    /// What the variant with this number means.
    fn meaning(number: u32) -> Self::Meaning;
}

/// Declares a [`Choice`], with each variant's meaning beside it.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident: $meaning:ty { $($variant:ident => $value:expr,)+ }) => {
        $(#[$doc])*
        #[wasm_bindgen]
        pub enum $name {
            $($variant),+
        }

        impl $crate::choices::Choice for $name {
            type Meaning = $meaning;

            fn meaning(number: u32) -> $meaning {
                [$($value),+][number as usize]
            }
        }
    };
}

choice! {
    /// An end of a row.
    Side: spec::Side {
        Left => spec::Side::Left,
        Right => spec::Side::Right,
    }
}

impl From<spec::Side> for Side {
    fn from(side: spec::Side) -> Self {
        if side == spec::Side::Left { Self::Left } else { Self::Right }
    }
}

choice! {
    /// Whether and how rows are cut.
    Truncation: Truncate {
        Never => Truncate::Never,
        LongestFirst => Truncate::By(spec::Truncation::LongestFirst),
        OnlyFirst => Truncate::By(spec::Truncation::OnlyFirst),
        OnlySecond => Truncate::By(spec::Truncation::OnlySecond),
    }
}

choice! {
    /// The width that rows are filled to.
    Padding: Option<inputs::Padding> {
        Never => None,
        Longest => Some(inputs::Padding::Longest),
        MaxLength => Some(inputs::Padding::MaxLength),
    }
}

choice! {
    /// Which part of a long text stays.
    Keep: budget::Keep {
        Start => budget::Keep::Start,
        End => budget::Keep::End,
        BothEnds => budget::Keep::BothEnds,
    }
}

choice! {
    /// What a text to be chunked is written in.
    TextFormat: budget::TextFormat {
        Text => budget::TextFormat::Text,
        Markdown => budget::TextFormat::Markdown,
        Code => budget::TextFormat::Code,
    }
}
