//! The limit on decoded text.

use crate::{Result, error::bail, limits::MAX_TEXT_BYTES};

/// A few ids can stand for any amount of text, so its size is checked as it grows.
pub(super) fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        bail!(LimitExceeded, "the decoded text is over {MAX_TEXT_BYTES} bytes; decode it in parts");
    }
    Ok(())
}
