//! Says where an error arose.

use crate::{Error, Result};
use core::fmt;

pub trait Within {
    /// Puts the place in a file, such as `line 3`, before the message.
    fn within(self, place: impl fmt::Display) -> Self;

    /// Names the file, unless the error has one.
    fn in_file(self, name: &str) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, place: impl fmt::Display) -> Self {
        self.map_err(|error| placed(error, &place))
    }

    fn in_file(self, name: &str) -> Self {
        self.map_err(|error| if name.is_empty() { error } else { error.in_file(name) })
    }
}

#[cold]
#[inline(never)]
fn placed(error: Error, place: &dyn fmt::Display) -> Error {
    Error::new(error.kind(), format_args!("{place}: {}", error.message()))
}
