//! Building a large table a little at a time, so that no one call has to wait for all of it.

use crate::Result;
use alloc::boxed::Box;
use core::ops::Range;
use once_cell::race::OnceBox;

/// The entries that one step adds, which takes under a millisecond.
const STEP: u32 = 8192;

/// A table on its way. Each thread has its own; the first to finish one shares it with the rest.
pub struct Unfinished<T> {
    table: Option<T>,
    done: u32,
}

impl<T> Default for Unfinished<T> {
    fn default() -> Self {
        Self { table: None, done: 0 }
    }
}

impl<T> Unfinished<T> {
    /// Gives the table if it is in `shared`. If not, takes one step towards it and gives `None`:
    /// `start` makes an empty table, and `add` adds some of its `len` entries.
    #[inline]
    pub fn advance<'a>(
        &mut self,
        shared: &'a OnceBox<T>,
        len: u32,
        start: impl FnOnce() -> Result<T>,
        add: impl FnOnce(&mut T, Range<u32>) -> Result<()>,
    ) -> Result<Option<&'a T>> {
        let unfinished = self.table.take();
        if let Some(table) = shared.get() {
            return Ok(Some(table));
        }
        let (mut table, from) = match unfinished {
            Some(table) => (table, self.done),
            None => (start()?, 0),
        };
        let end = len.min(from + STEP);
        add(&mut table, from..end)?;
        if end == len {
            // Another thread's table is the same, so it does not matter whose is kept.
            _ = shared.set(Box::new(table));
        } else {
            (self.table, self.done) = (Some(table), end);
        }
        Ok(None)
    }
}
