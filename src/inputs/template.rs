//! Puts the template's tokens around a text or a pair.

use super::{Batch, EncodeOptions, Input, NO_SEQUENCE};
use crate::{Result, Tokenizer, Tokens, error::bail, spec::Slot};

/// Without a template, a pair is its two texts, each with a type of its own.
const BARE: [Slot; 2] =
    [Slot::Text { sequence: 0, type_id: 0 }, Slot::Text { sequence: 1, type_id: 1 }];

/// Appends the tokens of sequence 0 or 1.
type PushText<'a> = dyn FnMut(&Tokenizer, usize, &mut Tokens) -> Result<()> + 'a;

impl Tokenizer {
    fn slots(&self, is_pair: bool) -> &[Slot] {
        match (&self.spec().template, is_pair) {
            (Some(template), false) => &template.single,
            (Some(template), true) => &template.pair,
            (None, false) => &BARE[..1],
            (None, true) => &BARE,
        }
    }

    /// The number of tokens that the template adds to a text or a pair.
    pub(crate) fn template_len(&self, options: &EncodeOptions, is_pair: bool) -> usize {
        let slots = if options.add_special_tokens { self.slots(is_pair) } else { &[] };
        slots.iter().filter(|slot| matches!(slot, Slot::Token { .. })).count()
    }

    /// What the template leaves of `limit` tokens. `name` is the option that set the limit.
    pub(crate) fn room(
        &self,
        limit: usize,
        name: &str,
        options: &EncodeOptions,
        is_pair: bool,
    ) -> Result<usize> {
        let taken = self.template_len(options, is_pair);
        if limit < taken {
            bail!(
                InvalidArgument,
                "{name} is {limit}, but the template alone takes {taken} tokens; \
                 raise it, or pass addSpecialTokens: false"
            );
        }
        Ok(limit - taken)
    }

    /// Appends one row for the input at `index`, leaving the texts' own tokens to `push_text`.
    pub(super) fn push_row(
        &self,
        input: &Input,
        index: usize,
        options: &EncodeOptions,
        batch: &mut Batch,
        push_text: &mut PushText,
    ) -> Result<()> {
        let is_pair = input.pair.is_some();
        for place in 0..self.slots(is_pair).len() {
            match self.slots(is_pair)[place] {
                Slot::Text { sequence, type_id } => {
                    let sequence = sequence.min(1);
                    push_text(self, sequence.into(), &mut batch.tokens)?;
                    batch.label(sequence as i8, type_id);
                }
                Slot::Token { id, type_id } if options.add_special_tokens => {
                    batch.tokens.ids.push(id);
                    batch.label(NO_SEQUENCE, type_id);
                }
                Slot::Token { .. } => {}
            }
        }
        batch.end_row(index);
        Ok(())
    }
}
