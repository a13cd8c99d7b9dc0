//! Taking memory, giving it back, and going on after a trap.

use crate::state::{Scratch, cancel_loan, with_state};
use crate::{allocator, failure::Outcome, inbox::Inbox, tokenizers::Handle};
use alloc::vec::Vec;
use subword::limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES};
use subword::reserve::{self, TryGrow};
use wasm_bindgen::prelude::*;

/// Replaces the inbox with an empty one of `size` bytes, and gives its address.
#[wasm_bindgen(js_name = resizeInbox)]
pub fn resize_inbox(size: usize) -> Outcome<*mut u8> {
    Ok(with_state(|state| state.inbox.resize(size))?)
}

/// Makes the block of options `words` long, and gives its address.
#[wasm_bindgen(js_name = resizeBlock)]
pub fn resize_block(words: usize) -> Outcome<*mut u32> {
    with_state(|state| {
        state.block.try_resize(words, 0)?;
        Ok(state.block.as_mut_ptr())
    })
}

/// Refuses unless `bytes` are free. wasm-bindgen cannot ask before it copies an argument in.
#[wasm_bindgen(js_name = checkRoom)]
pub fn check_room(bytes: f64) -> Outcome<()> {
    Ok(reserve::check_room(bytes as usize)?)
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

/// Drops a tokenizer.
#[wasm_bindgen(js_name = freeTokenizer)]
pub fn free_tokenizer(handle: Handle) {
    with_state(|state| state.tokenizers.remove(handle))
}

/// Gives the buffers' room back to the allocator, after a call that made them large.
#[wasm_bindgen(js_name = releaseScratch)]
pub fn release_scratch() {
    with_state(|state| {
        (state.inbox, state.block) = (Inbox::default(), Vec::new());
        state.scratch = Scratch::default();
        state.tokenizers.iter().for_each(|tokenizer| tokenizer.shrink());
    });
    allocator::keep_spare();
}

/// Makes the engine usable after a call that failed, and says whether memory had run out.
///
/// # Safety
///
/// No binding is running.
#[wasm_bindgen]
pub unsafe fn recover() -> bool {
    // SAFETY: by the contract above.
    unsafe { cancel_loan() };
    allocator::has_run_out()
}
