//! All that outlives a call.

use crate::{inbox::Inbox, options::Stored, utf16::Utf16Index};
use std::cell::UnsafeCell;
use subword::{Error, Tokenizer, inputs::Batch};
use wasm_bindgen::prelude::*;

/// Names a tokenizer. The package never passes one that it has freed.
pub type Handle = usize;

#[derive(Default)]
pub struct State {
    pub tokenizers: Tokenizers,
    pub options: Stored,
    pub scratch: Scratch,
    /// Why the last hot call failed.
    pub failure: Option<Error>,
}

/// Buffers that keep their room from call to call.
#[derive(Default)]
pub struct Scratch {
    pub inbox: Inbox,
    pub batch: Batch,
    pub utf16: Utf16Index,
    pub decoded: String,
    pub decoded_units: Vec<u16>,
}

#[derive(Default)]
pub struct Tokenizers {
    slots: Vec<Option<Box<Tokenizer>>>,
    vacant: Vec<Handle>,
}

impl Tokenizers {
    pub fn add(&mut self, tokenizer: Tokenizer) -> Handle {
        let handle = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[handle] = Some(Box::new(tokenizer));
        handle
    }

    pub fn get(&mut self, handle: Handle) -> &mut Tokenizer {
        self.slots[handle].as_mut().expect("the tokenizer has not been freed")
    }
}

/// A `RefCell` would stay borrowed for good after a call that ran out of memory, since wasm does
/// not unwind, and so one such call would break every tokenizer.
struct Resident(UnsafeCell<Option<State>>);

// SAFETY: the module is built without shared memory, so each instance has one thread.
unsafe impl Sync for Resident {}

static STATE: Resident = Resident(UnsafeCell::new(None));

/// Lends the state to a binding. Neither `body` nor the host functions it calls may call a binding.
#[inline]
pub fn with_state<T>(body: impl FnOnce(&mut State) -> T) -> T {
    // SAFETY: there is one thread and bindings do not nest, so this is the only reference.
    let state = unsafe { &mut *STATE.0.get() };
    body(match state {
        Some(state) => state,
        None => start(state),
    })
}

#[cold]
fn start(state: &mut Option<State>) -> &mut State {
    console_error_panic_hook::set_once();
    state.insert(State::default())
}

/// Lends one tokenizer to a binding.
pub fn with_tokenizer<T>(handle: Handle, body: impl FnOnce(&mut Tokenizer) -> T) -> T {
    with_state(|state| body(state.tokenizers.get(handle)))
}

/// Drops a tokenizer.
#[wasm_bindgen(js_name = freeTokenizer)]
pub fn free_tokenizer(handle: Handle) {
    with_state(|State { tokenizers, .. }| {
        tokenizers.slots[handle] = None;
        tokenizers.vacant.push(handle);
    })
}

/// Gives the buffers' room back to the allocator, after a call that made them large.
#[wasm_bindgen(js_name = releaseScratch)]
pub fn release_scratch() {
    with_state(|state| {
        state.scratch = Scratch::default();
        state.tokenizers.slots.iter_mut().flatten().for_each(|tokenizer| tokenizer.shrink());
    })
}
