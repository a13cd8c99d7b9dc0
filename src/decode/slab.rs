//! Every token's final bytes, back to back.

use super::check_length;
use crate::Result;
use alloc::vec::Vec;

/// Bytes copied for each token, whatever its length: one vector load and one store.
const WIDTH: usize = 16;

/// Ids copied per reservation of room, which has to be `WIDTH` bytes for each.
const BATCH: usize = 4096;

/// Flags the end of a token that needs a closer look: one that is special, empty or missing.
const UNUSUAL: u32 = 1 << 31;

pub(super) struct Slab {
    /// Followed by `WIDTH` bytes of padding.
    bytes: Vec<u8>,
    /// Token `id` lies from `bounds[id]` to `bounds[id + 1]`.
    bounds: Vec<u32>,
}

impl Slab {
    /// Has `read` append the bytes of each id in turn: none, if no token has it.
    pub fn new(
        is_special: &[bool],
        mut read: impl FnMut(u32, &mut Vec<u8>) -> Result<()>,
    ) -> Result<Self> {
        let (mut bytes, mut bounds) = (Vec::new(), Vec::with_capacity(is_special.len() + 1));
        bounds.push(0);
        for (id, &is_special) in (0..).zip(is_special) {
            let start = bytes.len();
            read(id, &mut bytes)?;
            check_length(bytes.len())?;
            let flag = if is_special || bytes.len() == start { UNUSUAL } else { 0 };
            bounds.push(bytes.len() as u32 | flag);
        }
        bytes.extend_from_slice(&[0; WIDTH]);
        bytes.shrink_to_fit();
        Ok(Self { bytes, bounds })
    }

    /// The bytes of `id`, which are empty if no token has it.
    pub fn get(&self, id: u32) -> &[u8] {
        match self.bounds.get(id as usize..) {
            Some(&[start, end, ..]) => {
                &self.bytes[(start & !UNUSUAL) as usize..(end & !UNUSUAL) as usize]
            }
            _ => &[],
        }
    }

    /// Appends the first of `ids` that are short, ordinary tokens, and says how many that was.
    pub fn copy_ordinary(&self, ids: &[u32], out: &mut Vec<u8>) -> usize {
        let ids = &ids[..ids.len().min(BATCH)];
        out.reserve(ids.len() * WIDTH);
        let (starts, ends) = (&self.bounds[..self.bounds.len() - 1], &self.bounds[1..]);
        let (from, to) = (self.bytes.as_ptr(), out.as_mut_ptr());
        let (mut written, mut copied) = (out.len(), 0);
        for &id in ids {
            let (Some(start), Some(end)) = (starts.get(id as usize), ends.get(id as usize)) else {
                break;
            };
            let start = start & !UNUSUAL;
            // A flagged end makes the token look long, so one test covers both.
            let length = (end - start) as usize;
            if length > WIDTH {
                break;
            }
            // SAFETY: `start` is inside the tokens, which `WIDTH` bytes of padding follow. Each id
            // so far advanced `written` by at most the `WIDTH` bytes that were reserved for it.
            unsafe { to.add(written).copy_from_nonoverlapping(from.add(start as usize), WIDTH) };
            written += length;
            copied += 1;
        }
        // SAFETY: the copies above filled everything up to `written`, within the capacity.
        unsafe { out.set_len(written) };
        copied
    }
}
