//! Every token's final bytes, in a table that takes one memory access for each.

use super::limit::check_length;
use crate::{
    Result,
    reserve::{Reserve, with_room},
};
use alloc::vec::Vec;
use core::ops::Range;

/// Bytes in a slot, which are all copied whatever the token's length: one vector load and a store.
const WIDTH: usize = 16;

/// Ids copied per reservation of room, which has to be `WIDTH` bytes for each.
const BATCH: usize = 4096;

/// Flags the length of a special token.
const SPECIAL: u8 = 0x80;

/// In place of a length: the token is long, empty or missing.
const UNUSUAL: u8 = u8::MAX;

/// A token's bytes, and in the last place their number. For an unusual token, the first two words
/// say where in `spilled` its bytes start and end.
type Slot = [u8; WIDTH];

pub(super) struct Slab {
    /// By id.
    slots: Vec<Slot>,
    spilled: Vec<u8>,
}

impl Slab {
    pub fn with_room(ids: usize) -> Result<Self> {
        Ok(Self { slots: with_room(ids)?, spilled: Vec::new() })
    }

    /// Adds the next `ids`. `read` appends the bytes of each: none, if no token has it.
    pub fn add(
        &mut self,
        ids: Range<u32>,
        is_special: &[bool],
        mut read: impl FnMut(u32, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let Self { slots, spilled } = self;
        for (id, &is_special) in ids.clone().zip(&is_special[ids.start as usize..]) {
            let start = spilled.len();
            read(id, spilled)?;
            check_length(spilled.len())?;
            let length = spilled.len() - start;
            let mut slot: Slot;
            if !(1..WIDTH).contains(&length) {
                slot = bytemuck::cast([start as u32, spilled.len() as u32, 0, 0]);
                slot[WIDTH - 1] = UNUSUAL;
            } else {
                slot = [length as u8 | if is_special { SPECIAL } else { 0 }; WIDTH];
                slot[..length].copy_from_slice(&spilled[start..]);
                spilled.truncate(start);
            }
            slots.push(slot);
        }
        Ok(())
    }

    /// The bytes of `id`, which are empty if no token has it.
    pub fn get(&self, id: u32) -> &[u8] {
        match self.slots.get(id as usize) {
            Some(&slot @ [.., UNUSUAL]) => {
                let [start, end, ..]: [u32; 4] = bytemuck::cast(slot);
                &self.spilled[start as usize..end as usize]
            }
            Some([bytes @ .., length]) => &bytes[..(length & !SPECIAL) as usize],
            None => &[],
        }
    }

    /// Appends `ids` up to one that is unusual or is to be skipped, and says how many that was.
    pub fn copy_ordinary(
        &self,
        ids: &[u32],
        skip_special: bool,
        out: &mut Vec<u8>,
    ) -> Result<usize> {
        let ids = &ids[..ids.len().min(BATCH)];
        out.make_room(ids.len() * WIDTH)?;
        let (to, mut written, mut copied) = (out.as_mut_ptr(), out.len(), 0);
        // A flag that stays on makes the token look long, so that one test covers everything.
        let mask = if skip_special { u8::MAX } else { !SPECIAL };
        for &id in ids {
            let Some(slot @ &[.., length]) = self.slots.get(id as usize) else { break };
            let length = (length & mask) as usize;
            if length >= WIDTH {
                break;
            }
            // SAFETY: each id so far advanced `written` by less than the `WIDTH` reserved for it.
            unsafe { to.add(written).copy_from_nonoverlapping(slot.as_ptr(), WIDTH) };
            written += length;
            copied += 1;
        }
        // SAFETY: the copies above filled everything up to `written`, within the capacity.
        unsafe { out.set_len(written) };
        Ok(copied)
    }
}
