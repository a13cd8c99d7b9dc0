//! What a binding is given.

use crate::failure::Outcome;
use crate::state::{Scratch, State, with_state};
use crate::{inbox::Inbox, options::Options, tokenizers::Handle};
use subword::Tokenizer;

/// One call's arguments, and room for its results.
pub struct Call<'a> {
    pub tokenizer: &'a Tokenizer,
    pub options: Options<'a>,
    pub inbox: &'a Inbox,
    pub scratch: &'a mut Scratch,
}

/// Runs the body of a binding. `flags` is what `Block.send` of the package gave, or 0.
#[inline(always)]
pub fn with_call<T>(
    handle: Handle,
    flags: u32,
    body: impl FnOnce(Call) -> Outcome<T>,
) -> Outcome<T> {
    with_state(|State { tokenizers, inbox, block, scratch, .. }| {
        let (tokenizer, options) = (tokenizers.get(handle)?, Options::new(flags, block));
        body(Call { tokenizer, options, inbox, scratch })
    })
}

/// Runs the body of a binding that needs only the tokenizer.
#[inline(always)]
pub fn with_tokenizer<T>(
    handle: Handle,
    body: impl FnOnce(&mut Tokenizer) -> subword::Result<T>,
) -> Outcome<T> {
    with_state(|state| Ok(body(state.tokenizers.get(handle)?)?))
}
