//! The crate's one error type.

use alloc::{boxed::Box, string::String};
use core::fmt;

/// The result of anything that can be refused.
pub type Result<T> = core::result::Result<T, Error>;

/// What went wrong, for programs to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or option that cannot be met.
    InvalidArgument,
    /// A file that is damaged, or is not a tokenizer at all.
    InvalidFile,
    /// A well-formed file that asks for something that we cannot do exactly.
    Unsupported,
    /// An id that is not in the vocabulary.
    UnknownId,
    /// Text that the vocabulary cannot spell, with no unknown token to stand for it.
    UnknownText,
    /// Input past one of the [`limits`](crate::limits).
    LimitExceeded,
}

impl ErrorKind {
    /// The stable name that JavaScript sees as `error.code`.
    pub fn code(self) -> &'static str {
        match self {
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::InvalidFile => "INVALID_FILE",
            Self::Unsupported => "UNSUPPORTED",
            Self::UnknownId => "UNKNOWN_ID",
            Self::UnknownText => "UNKNOWN_TEXT",
            Self::LimitExceeded => "LIMIT_EXCEEDED",
        }
    }
}

/// A refusal, whose message names the cause and, where there is one, the fix.
///
/// It is boxed so that a `Result` on a hot path fits in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// Makes an error from `format_args!`.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self(Box::new((kind, alloc::fmt::format(message))))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for Error {}

/// `error!(UnknownId, "id {id} is not in the vocabulary")`
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns early with an [`error!`].
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error::error!($($error)+))
    };
}

pub(crate) use {bail, error};
