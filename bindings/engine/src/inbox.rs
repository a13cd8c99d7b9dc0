//! The buffer that JavaScript writes texts and files into, back to back.

use crate::state::with_state;
use std::ops::Range;
use subword::limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES};
use wasm_bindgen::prelude::*;

/// Its bytes are left uninitialised, so that room which is never written takes no real memory.
#[derive(Default)]
pub struct Inbox(Vec<u8>);

impl Inbox {
    /// The bytes in `range`, which the package says it has just written.
    #[inline]
    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.0.capacity());
        // SAFETY: the range lies within the allocation, and the package has written all of it.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().add(range.start), range.len()) }
    }

    /// The text in `range`, which the package says it has just written.
    #[inline]
    pub fn text(&self, range: Range<usize>) -> &str {
        // SAFETY: the package writes texts only with `TextEncoder`, which gives whole characters
        // of valid UTF-8, and passes only the ends that it reports.
        unsafe { std::str::from_utf8_unchecked(self.bytes(range)) }
    }
}

/// The ranges of items that lie back to back, given where each ends.
pub fn ranges(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
}

/// Replaces the inbox with an empty one of `size` bytes, and gives its address.
#[wasm_bindgen(js_name = resizeInbox)]
pub fn resize_inbox(size: usize) -> *mut u8 {
    with_state(|state| {
        let inbox = &mut state.scratch.inbox.0;
        // The old one goes first, so that its room can be used again.
        *inbox = Vec::new();
        inbox.reserve_exact(size);
        inbox.as_mut_ptr()
    })
}

/// The most bytes of text in one call.
#[wasm_bindgen(js_name = maxTextBytes)]
pub fn max_text_bytes() -> usize {
    MAX_TEXT_BYTES
}

/// The most bytes of files in one call.
#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> usize {
    MAX_FILE_BYTES
}
