//! A program with no operating system that loads a tokenizer. It supplies its own panic handler, so
//! it would fail to link if the core, or any of its dependencies, brought in `std`'s.

#![no_std]

use core::alloc::{GlobalAlloc, Layout};

struct NoMemory;

// SAFETY: an allocator may refuse every request. This program is linked, but never run.
unsafe impl GlobalAlloc for NoMemory {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: NoMemory = NoMemory;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[unsafe(no_mangle)]
extern "C" fn loads(file: &[u8; 64]) -> bool {
    subword::format::read(file, &Default::default()).and_then(subword::Tokenizer::new).is_ok()
}
