//! The crate's one error type.

use alloc::{boxed::Box, collections::TryReserveError, string::String};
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
    /// Input past one of the [`limits`](crate::limits), or too large for the memory there is.
    LimitExceeded,
    /// A chat template that is missing or malformed, or that refuses a conversation.
    ChatTemplate,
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
            Self::ChatTemplate => "CHAT_TEMPLATE",
        }
    }
}

/// A refusal: its cause in words, and the file or the option that is at fault.
///
/// It is boxed so that a `Result` on a hot path fits in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    option: Option<&'static str>,
}

impl Error {
    /// Makes an error from `format_args!`.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        let message = alloc::fmt::format(message);
        Self(Box::new(Details { kind, message, file: None, option: None }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn out_of_memory() -> Self {
        let advice = "pass less at a time, and free tokenizers that are no longer needed";
        Self::new(ErrorKind::LimitExceeded, format_args!("the call ran out of memory; {advice}"))
    }

    /// Names the file that is at fault, unless one has been named already.
    #[cold]
    #[inline(never)]
    pub fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.into());
        self
    }

    /// Names the option to set or to change, by its field: `max_length`.
    pub fn about_option(mut self, name: &'static str) -> Self {
        self.0.option = Some(name);
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without the file and the option, which `Display` adds.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Which of several files is at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The option to set or to change.
    pub fn option(&self) -> Option<&'static str> {
        self.0.option
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{file}: ")?;
        }
        f.write_str(self.message())?;
        self.option().map_or(Ok(()), |option| write!(f, " (see the option {option})"))
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::out_of_memory()
    }
}

impl core::error::Error for Error {}

/// `error!(UnknownId, "id {id} is not in the vocabulary")`, or where an option is at fault,
/// `error!(InvalidArgument, option = "stride", "the windows would not advance")`.
macro_rules! error {
    ($kind:ident, option = $option:expr, $($message:tt)+) => {
        $crate::error::error!($kind, $($message)+).about_option($option)
    };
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
