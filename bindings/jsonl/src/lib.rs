//! Takes the documents out of JSON Lines, for `subword dataset`. It is a module apart from the
//! engine, so that only the command line carries it.

mod line;
mod string;

use line::Line;
use wasm_bindgen::prelude::*;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads blocks of whole lines. JavaScript writes each at `room`, and finds its texts at `texts`.
#[wasm_bindgen]
#[derive(Default)]
pub struct JsonLines {
    field: String,
    block: Vec<u8>,
    texts: Vec<u8>,
    lines: usize,
}

#[wasm_bindgen]
impl JsonLines {
    /// `field` is the key of each line's text.
    #[wasm_bindgen(constructor)]
    pub fn new(field: String) -> Self {
        Self { field, ..Self::default() }
    }

    /// Makes room for a block of `size` bytes, and gives its address.
    pub fn room(&mut self, size: usize) -> Result<*mut u8, String> {
        if size > self.block.len() {
            (self.block, self.texts) = (Vec::new(), Vec::new());
            // No text is longer than the JSON that spells it.
            for buffer in [&mut self.block, &mut self.texts] {
                let size = size + string::OVERRUN;
                buffer.try_reserve_exact(size).map_err(|_| "the line does not fit in memory")?;
            }
            self.block.resize(size, 0);
        }
        Ok(self.block.as_mut_ptr())
    }

    /// Reads the block, and gives the end of each text. The texts are valid UTF-8.
    pub fn read(&mut self, size: usize) -> Result<Vec<u32>, String> {
        let block = &self.block[..size];
        let (mut ends, mut start) = (Vec::new(), 0);
        self.texts.clear();
        self.lines = 0;
        for end in memchr::memchr_iter(b'\n', block).chain([size]) {
            // Files that were joined with `cat` have a mark each.
            let bytes = &block[start..end];
            let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
            if !bytes.trim_ascii_start().is_empty() {
                Line::new(bytes)?.read_field(&self.field, &mut self.texts)?;
                ends.push(self.texts.len() as u32);
            }
            self.lines += usize::from(end < size);
            start = end + 1;
        }
        Ok(ends)
    }

    /// The address of the block's texts, which lie back to back.
    pub fn texts(&self) -> *const u8 {
        self.texts.as_ptr()
    }

    /// The line feeds that `read` has passed: all of the block's, or those before a bad line.
    pub fn lines(&self) -> usize {
        self.lines
    }
}
