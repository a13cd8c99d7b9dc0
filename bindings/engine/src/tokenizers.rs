//! The open tokenizers, by handle.

use crate::failure::{Failure, Outcome};
use alloc::{boxed::Box, vec::Vec};
use subword::{Error, ErrorKind, Tokenizer, reserve::TryGrow};

/// Names a tokenizer: `uses << SLOT_BITS | slot`, where `uses` counts those that had the slot
/// before. So the handle of a freed tokenizer does not name the next one.
pub type Handle = u32;

const SLOT_BITS: u32 = 22;
const SLOTS: usize = 1 << SLOT_BITS;

/// JavaScript engines keep integers of up to 30 bits unboxed.
const HANDLE_MASK: Handle = (1 << 30) - 1;

struct Slot {
    handle: Handle,
    tokenizer: Option<Box<Tokenizer>>,
    /// While it is vacant, the next slot that is.
    next_vacant: Option<usize>,
}

#[derive(Default)]
pub struct Tokenizers {
    slots: Vec<Slot>,
    vacant: Option<usize>,
}

impl Tokenizers {
    pub fn add(&mut self, tokenizer: Tokenizer) -> Outcome<Handle> {
        let index = self.vacant.unwrap_or(self.slots.len());
        if index == SLOTS {
            let message = format_args!("{SLOTS} tokenizers are open; free those no longer needed");
            return Err(Error::new(ErrorKind::LimitExceeded, message).into());
        }
        if index == self.slots.len() {
            let slot = Slot { handle: index as Handle, tokenizer: None, next_vacant: None };
            self.slots.try_push(slot)?;
        }
        let slot = &mut self.slots[index];
        slot.tokenizer = Some(Box::new(tokenizer));
        self.vacant = slot.next_vacant.take();
        Ok(slot.handle)
    }

    #[inline]
    pub fn get(&mut self, handle: Handle) -> Outcome<&mut Tokenizer> {
        let slot = self.slots.get_mut(handle as usize % SLOTS).filter(|slot| slot.handle == handle);
        slot.and_then(|slot| slot.tokenizer.as_deref_mut()).ok_or(Failure::Freed)
    }

    pub fn remove(&mut self, handle: Handle) {
        let index = handle as usize % SLOTS;
        if self.get(handle).is_ok() {
            self.slots[index] = Slot {
                handle: (handle + (1 << SLOT_BITS)) & HANDLE_MASK,
                tokenizer: None,
                next_vacant: self.vacant.replace(index),
            };
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tokenizer> {
        self.slots.iter().filter_map(|slot| slot.tokenizer.as_deref())
    }
}
