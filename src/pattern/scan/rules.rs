//! The ways in which the well-known split patterns differ.

use crate::spec::patterns;

/// One of the well-known split patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scanner {
    pub(super) family: Family,
    pub(super) letters: Letters,
    pub(super) digits: Digits,
    pub(super) contractions: Contractions,
    /// A run of symbols takes in slashes as well as the line breaks that follow it.
    pub(super) slashes_follow_symbols: bool,
    /// Whitespace at the very end is one word, line breaks or not.
    pub(super) final_whitespace_is_whole: bool,
    /// `'ſ` is a contraction, as it is wherever case is folded by Unicode's rules.
    pub(super) long_s_is_s: bool,
    /// Other letters count as uncased, as in llama.cpp's copies of the patterns.
    pub(super) only_ascii_has_case: bool,
    /// One whitespace character before a word that it cannot lead is cut off, but is no match.
    pub(super) skips_lone_spaces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Only a space can lead a run, and line breaks are whitespace like any other.
    Gpt2,
    /// Any blank or symbol can lead letters, and line breaks end symbols and whitespace.
    Gpt4,
    /// As `Gpt4`, but only ASCII symbols lead only ASCII letters, and controls are left unmatched.
    DeepSeek,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Letters {
    /// `\p{L}+`
    Plain,
    /// `[\p{L}\p{M}]+`
    WithMarks,
    /// Capitals and then small letters, so that `camelCase` is two words. Marks count as either.
    ByCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Digits {
    Run,
    Single,
    Triples,
    Unmatched,
}

/// What becomes of `'s`, `'t`, `'re`, `'ve`, `'m`, `'ll` and `'d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contractions {
    Ignored,
    LowerCaseWords,
    Words,
    Suffixes,
}

/// The spellings that are known without parsing, so that opening the commonest tokenizers is quick.
const USUAL_SPELLINGS: [(&str, Scanner); 6] = [
    (patterns::GPT2, Scanner::GPT2),
    (patterns::LLAMA3, Scanner::LLAMA3),
    (patterns::CL100K, Scanner { final_whitespace_is_whole: true, ..Scanner::LLAMA3 }),
    (patterns::O200K, Scanner::O200K),
    (patterns::QWEN2, Scanner { digits: Digits::Single, ..Scanner::LLAMA3 }),
    (
        patterns::QWEN3_5,
        Scanner { digits: Digits::Single, letters: Letters::WithMarks, ..Scanner::LLAMA3 },
    ),
];

impl Scanner {
    pub const GPT2: Self = Self {
        family: Family::Gpt2,
        letters: Letters::Plain,
        digits: Digits::Run,
        contractions: Contractions::LowerCaseWords,
        slashes_follow_symbols: false,
        final_whitespace_is_whole: false,
        long_s_is_s: false,
        only_ascii_has_case: false,
        skips_lone_spaces: false,
    };
    const LLAMA3: Self = Self {
        family: Family::Gpt4,
        digits: Digits::Triples,
        contractions: Contractions::Words,
        long_s_is_s: true,
        ..Self::GPT2
    };
    const O200K: Self = Self {
        letters: Letters::ByCase,
        contractions: Contractions::Suffixes,
        slashes_follow_symbols: true,
        ..Self::LLAMA3
    };

    /// The scanner of one of [`patterns`], spelled just so.
    pub fn of_usual_spelling(source: &str) -> Option<Self> {
        USUAL_SPELLINGS.iter().find(|usual| usual.0 == source).map(|usual| usual.1)
    }

    pub fn usual_spelling(&self) -> Option<&'static str> {
        USUAL_SPELLINGS.iter().find(|usual| usual.1 == *self).map(|usual| usual.0)
    }

    /// Whether every character of any text is part of a match.
    pub fn covers_everything(&self) -> bool {
        self.family != Family::DeepSeek && !self.skips_lone_spaces
    }
}
