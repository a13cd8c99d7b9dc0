//! All that outlives a call. A call leaves nothing here that changes the answer of another.

use crate::{failure::Failure, inbox::Inbox, tokenizers::Tokenizers, utf16::Utf16Index};
use alloc::{string::String, vec::Vec};
use core::cell::{Cell, UnsafeCell};
use subword::inputs::Batch;

#[derive(Default)]
pub struct State {
    pub tokenizers: Tokenizers,
    /// The texts, files or ids of the call.
    pub inbox: Inbox,
    /// The options of the call.
    pub block: Vec<u32>,
    pub scratch: Scratch,
    /// Why the last hot call failed.
    pub failure: Option<Failure>,
}

/// Buffers for results, which keep their room from call to call.
#[derive(Default)]
pub struct Scratch {
    pub batch: Batch,
    pub utf16: Utf16Index,
    pub decoded: String,
    pub decoded_units: Vec<u16>,
}

/// A `RefCell` whose loan can be cancelled. Wasm does not unwind, so a trap would leave a plain
/// one borrowed for good, and break every tokenizer.
struct Resident {
    state: UnsafeCell<Option<State>>,
    is_lent: Cell<bool>,
}

// SAFETY: the module is built without shared memory, so each instance has one thread.
unsafe impl Sync for Resident {}

static RESIDENT: Resident = Resident { state: UnsafeCell::new(None), is_lent: Cell::new(false) };

/// Lends the state to a binding. It panics if `body` asks for the state again.
#[inline(always)]
pub fn with_state<T>(body: impl FnOnce(&mut State) -> T) -> T {
    assert!(!RESIDENT.is_lent.replace(true), "one binding has called another");
    // SAFETY: there is one thread, and the state was not lent, so this is the only reference.
    let state = unsafe { &mut *RESIDENT.state.get() };
    let result = body(match state {
        Some(state) => state,
        None => start(state),
    });
    RESIDENT.is_lent.set(false);
    result
}

#[cold]
#[inline(never)]
fn start(state: &mut Option<State>) -> &mut State {
    state.insert(State::default())
}

/// Takes the state back from a call that will never return.
///
/// # Safety
///
/// No binding is running.
pub unsafe fn cancel_loan() {
    RESIDENT.is_lent.set(false);
}
