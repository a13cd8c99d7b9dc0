//! Puts the template's tokens around a text or a pair.

use super::{
    batch::{Batch, NO_SEQUENCE},
    options::EncodeOptions,
};
use crate::{Result, Spec, Tokens, error::bail, reserve::TryGrow, spec::Slot};

/// Without a template, a pair is its two texts, each with a type of its own.
const BARE: [Slot; 2] =
    [Slot::Text { sequence: 0, type_id: 0 }, Slot::Text { sequence: 1, type_id: 1 }];

/// Appends the tokens of sequence 0 or 1.
type PushText<'a> = dyn FnMut(usize, &mut Tokens) -> Result<()> + 'a;

/// The template, as one call applies it.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    slots: &'a [Slot],
    adds_tokens: bool,
}

impl<'a> Frame<'a> {
    pub fn new(spec: &'a Spec, options: &EncodeOptions, is_pair: bool) -> Self {
        let slots = match (&spec.template, is_pair) {
            (Some(template), false) => &template.single,
            (Some(template), true) => &template.pair,
            (None, false) => &BARE[..1],
            (None, true) => &BARE,
        };
        Self { slots, adds_tokens: options.add_special_tokens }
    }

    /// The number of tokens that it adds.
    pub fn added(self) -> usize {
        if self.adds_tokens { self.slots.len() - self.texts() } else { 0 }
    }

    fn texts(self) -> usize {
        self.slots.iter().filter(|slot| is_text(slot)).count()
    }

    /// What it leaves of `limit` tokens, which `option` has set.
    pub fn room(self, limit: usize, option: &'static str) -> Result<usize> {
        let added = self.added();
        if limit < added {
            bail!(
                InvalidArgument,
                option = option,
                "the limit is {limit} tokens, but the template alone takes {added}; \
                 raise it, or add no special tokens"
            );
        }
        Ok(limit - added)
    }

    /// Whether a text can be framed a part at a time, which it cannot if it is repeated.
    pub(super) fn takes_parts(self) -> bool {
        self.texts() == 1
    }

    /// Its share for a part of a text: only the first has the opening, and the last the closing.
    pub(super) fn for_part(self, is_first: bool, is_last: bool) -> Self {
        let Some(text) = self.slots.iter().position(is_text) else { return self };
        let (start, end) =
            (if is_first { 0 } else { text }, if is_last { self.slots.len() } else { text + 1 });
        Self { slots: &self.slots[start..end], ..self }
    }

    /// Appends one row for the input at `index`, leaving the texts' own tokens to `push_text`.
    #[inline]
    pub(super) fn push_row(
        self,
        index: usize,
        batch: &mut Batch,
        push_text: &mut PushText,
    ) -> Result<()> {
        for &slot in self.slots {
            match slot {
                Slot::Text { sequence, type_id } => {
                    let sequence = sequence.min(1);
                    push_text(sequence.into(), &mut batch.tokens)?;
                    batch.label(sequence as i8, type_id)?;
                }
                Slot::Token { id, type_id } if self.adds_tokens => {
                    batch.tokens.ids.try_push(id)?;
                    batch.label(NO_SEQUENCE, type_id)?;
                }
                Slot::Token { .. } => {}
            }
        }
        batch.end_row(index)
    }
}

fn is_text(slot: &Slot) -> bool {
    matches!(slot, Slot::Text { .. })
}
