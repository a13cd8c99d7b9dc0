//! The head of a GGUF file.

#![no_main]

use subword::format::{self, ReadOptions};

libfuzzer_sys::fuzz_target!(|rest: &[u8]| {
    let file = [b"GGUF\x03\0\0\0", rest].concat();
    let opened = format::read(&file, &ReadOptions::default());
    match format::gguf_head_len(&file) {
        // The head is all that is needed, and no less will do.
        Ok(Some(len)) => {
            assert_eq!(format::read(&file[..len], &ReadOptions::default()), opened);
            assert_eq!(format::gguf_head_len(&file[..len - 1]), Ok(None));
        }
        _ => assert!(opened.is_err()),
    }
    subword_fuzz::check_opened(opened);
});
