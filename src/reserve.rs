//! Growing a buffer without aborting when memory runs out.
//!
//! WebAssembly has at most 4 GB and cannot unwind, so an abort would leak all that the call holds.
//! Buffers that grow with the input therefore ask first, and a refusal is
//! [`LimitExceeded`](crate::ErrorKind::LimitExceeded).

use crate::error::Result;
use alloc::{string::String, vec::Vec};

/// A buffer that can ask for room.
pub trait Reserve {
    /// Makes room for `additional` more items, so that adding them allocates nothing.
    fn make_room(&mut self, additional: usize) -> Result<()>;
}

impl<T> Reserve for Vec<T> {
    #[inline]
    fn make_room(&mut self, additional: usize) -> Result<()> {
        if additional <= self.capacity() - self.len() { Ok(()) } else { grow(self, additional) }
    }
}

impl Reserve for String {
    #[inline]
    fn make_room(&mut self, additional: usize) -> Result<()> {
        // SAFETY: reserving leaves the bytes as they are.
        unsafe { self.as_mut_vec() }.make_room(additional)
    }
}

#[cold]
#[inline(never)]
fn grow<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    Ok(items.try_reserve(additional)?)
}

/// The ways to add to a `Vec`, each of which asks for room first.
pub trait TryGrow<T> {
    /// Like [`Vec::push`].
    fn try_push(&mut self, item: T) -> Result<()>;

    /// Like [`Vec::extend_from_slice`].
    fn try_extend_from_slice(&mut self, items: &[T]) -> Result<()>
    where
        T: Clone;

    /// Like [`Vec::resize`].
    fn try_resize(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone;
}

impl<T> TryGrow<T> for Vec<T> {
    #[inline]
    fn try_push(&mut self, item: T) -> Result<()> {
        self.make_room(1)?;
        self.push(item);
        Ok(())
    }

    #[inline]
    fn try_extend_from_slice(&mut self, items: &[T]) -> Result<()>
    where
        T: Clone,
    {
        self.make_room(items.len())?;
        self.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    fn try_resize(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        self.make_room(len.saturating_sub(self.len()))?;
        self.resize(len, value);
        Ok(())
    }
}

/// Like [`Vec::with_capacity`].
pub fn with_room<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.make_room(capacity)?;
    Ok(items)
}

/// Like `vec![value; len]`.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_resize(len, value)?;
    Ok(items)
}

/// Refuses unless `bytes` are free now. This goes before work that makes many small allocations,
/// whose sum is known. The room is never written to, so it takes no real memory.
#[inline(never)]
pub fn check_room(bytes: usize) -> Result<()> {
    // Without `black_box`, the compiler would drop an allocation that nothing uses.
    with_room::<u8>(bytes).map(|room| drop(core::hint::black_box(room)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_refusal_leaves_the_buffer_as_it_was() {
        let mut items = filled(7_u32, 3).unwrap();
        let refusal = items.try_resize(usize::MAX / 8, 0).unwrap_err();
        assert_eq!((refusal.kind(), items), (ErrorKind::LimitExceeded, [7; 3].into()));
        assert!(check_room(1 << 10).is_ok() && check_room(usize::MAX / 2).is_err());
    }
}
