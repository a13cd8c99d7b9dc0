//! One file of any format.

#![no_main]

use subword::format::{self, ReadOptions};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    // Mend a saved file's checksum, so that changes reach the reader behind it.
    if file.starts_with(b"\x89SUBWORD") && file.len() >= 16 {
        let checksum = adler2::adler32_slice(&file[16..]);
        file[12..16].copy_from_slice(&checksum.to_le_bytes());
    }
    subword_fuzz::check_opened(format::read(&file, &ReadOptions::default()));
});
