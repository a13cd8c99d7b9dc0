//! Unpacks the other wasm modules in a browser, where they are inlined as LZMA to cut the download
//! by two fifths. Its own size counts against that, so it has neither `std` nor wasm-bindgen.

#![cfg(target_arch = "wasm32")]
#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use core::arch::wasm32;
use core::{ptr, slice};

use lzma_rust2::{LzmaReader, Read};

/// Gives each of the decoder's few allocations new pages. An instance is dropped after one call.
struct Pages;

// SAFETY: new pages overlap nothing, and are aligned to a page, beyond any of the decoder's types.
unsafe impl GlobalAlloc for Pages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        const PAGE: usize = 1 << 16;
        match wasm32::memory_grow::<0>(layout.size().div_ceil(PAGE)) {
            usize::MAX => ptr::null_mut(),
            first => ptr::with_exposed_provenance_mut(first * PAGE),
        }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: Pages = Pages;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    wasm32::unreachable()
}

/// Unpacks the `packed` bytes at `start` into the `size` bytes after them, and says if it could.
///
/// # Safety
///
/// Both ranges lie in pages that the caller has added to the memory.
#[unsafe(no_mangle)]
unsafe extern "C" fn unpack(start: *mut u8, packed: usize, size: usize) -> bool {
    // SAFETY: by the contract above, this memory is valid and nothing else uses it.
    let memory = unsafe { slice::from_raw_parts_mut(start, packed + size) };
    let (input, output) = memory.split_at_mut(packed);
    LzmaReader::new_mem_limit(&*input, u32::MAX, None)
        .and_then(|mut reader| reader.read_exact(output))
        .is_ok()
}
