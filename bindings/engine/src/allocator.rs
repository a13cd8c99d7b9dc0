//! The system's allocator, with a spare block for when memory runs out.
//!
//! It is kept out of line. Link-time optimisation would otherwise copy its checks into every drop
//! and every growth of a vector, which makes the module larger and no faster.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
// It is the very allocator that `std` has for wasm.
#[cfg(not(feature = "whole"))]
use dlmalloc::GlobalDlmalloc as System;
#[cfg(feature = "whole")]
use std::alloc::System;

/// Large buffers ask before they grow, but small allocations cannot, and the error that refuses a
/// call is one of them. So the first small one to fail is given this block's room.
static SPARE: AtomicPtr<u8> = AtomicPtr::new(null_mut());
const SPARE_LAYOUT: Layout = Layout::new::<[u64; 1 << 15]>();
const SMALL: usize = SPARE_LAYOUT.size() / 8;

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// Sets the spare block aside, if it is not.
pub fn keep_spare() {
    if SPARE.load(Relaxed).is_null() {
        // SAFETY: the layout is not empty.
        SPARE.store(unsafe { System.alloc(SPARE_LAYOUT) }, Relaxed);
    }
}

/// Whether an allocation has failed since this was last asked.
pub fn has_run_out() -> bool {
    HAS_RUN_OUT.swap(false, Relaxed)
}

/// Answers a failure to allocate `size` bytes. Says whether a second try is worthwhile.
#[cold]
fn give_up_spare(size: usize) -> bool {
    HAS_RUN_OUT.store(true, Relaxed);
    let spare = if size <= SMALL { SPARE.swap(null_mut(), Relaxed) } else { null_mut() };
    if !spare.is_null() {
        // SAFETY: `keep_spare` allocated it with this layout, and the swap took the only pointer.
        unsafe { System.dealloc(spare, SPARE_LAYOUT) }
    }
    !spare.is_null()
}

#[inline(always)]
fn with_spare(size: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    loop {
        let block = allocate();
        if !block.is_null() || !give_up_spare(size) {
            return block;
        }
    }
}

struct WithSpare;

#[global_allocator]
static ALLOCATOR: WithSpare = WithSpare;

// SAFETY: each method forwards to `System`, which keeps the contract. A failure changes nothing,
// so the same request may be made again.
unsafe impl GlobalAlloc for WithSpare {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        with_spare(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        with_spare(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`; the block came from `System`.
        with_spare(size, || unsafe { System.realloc(block, layout, size) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
