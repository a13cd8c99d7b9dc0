//! Decoding a few ids at a time. Decoding them all at once is a stream with one push.

use super::{
    Decoding,
    chain::Progress,
    check_length,
    slab::Slab,
    unknown_id,
    utf8::{self, Invalid, Replacement},
};
use crate::{Result, Tokenizer};
use alloc::{string::String, vec::Vec};
use core::mem::take;

/// Turns ids into text as they come, at a constant cost for each.
///
/// The pieces that it gives join to what [`Tokenizer::decode`] gives for all the ids. Each
/// character comes out as soon as it is whole and no later token can change it.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    skip_special: bool,
    progress: Progress,
    /// The slab has taken over from the chain.
    has_settled: bool,
    /// The first bytes of a character.
    partial: Vec<u8>,
}

impl Stream {
    /// A stream at the start of a text.
    pub fn new(skip_special: bool) -> Self {
        Self { skip_special, ..Self::default() }
    }

    /// Replaces `text` with what `ids` add. If one of them is unknown, none is taken.
    pub fn push(&mut self, tokenizer: &Tokenizer, ids: &[u32], text: &mut String) -> Result<()> {
        match ids.iter().find(|&&id| tokenizer.id_to_token(id).is_none()) {
            Some(&id) => Err(unknown_id(tokenizer, id)),
            None => self.advance(tokenizer, ids, false, text),
        }
    }

    /// Replaces `text` with whatever was held back, and returns to the start of a text.
    pub fn flush(&mut self, tokenizer: &Tokenizer, text: &mut String) -> Result<()> {
        core::mem::replace(self, Self::new(self.skip_special)).advance(tokenizer, &[], true, text)
    }

    pub(super) fn advance(
        &mut self,
        tokenizer: &Tokenizer,
        ids: &[u32],
        is_end: bool,
        text: &mut String,
    ) -> Result<()> {
        let mut bytes = take(text).into_bytes();
        bytes.clear();
        bytes.append(&mut self.partial);
        self.write(tokenizer, ids, is_end, Invalid::Replace, &mut bytes)?;
        if !is_end {
            let whole = utf8::whole_length(&bytes);
            self.partial.extend_from_slice(&bytes[whole..]);
            bytes.truncate(whole);
        }
        *text = utf8::into_string(bytes, tokenizer.decoding()?.chain.replacement());
        Ok(())
    }

    /// Appends what `ids` spell. What comes from the slab is left for the caller to mend.
    pub(super) fn write(
        &mut self,
        tokenizer: &Tokenizer,
        mut ids: &[u32],
        is_end: bool,
        invalid: Invalid,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let decoding @ Decoding { chain, slab, .. } = tokenizer.decoding()?;
        loop {
            if let Some(slab) = slab
                && (self.has_settled || chain.has_settled(&self.progress))
            {
                self.has_settled = true;
                return self.copy(tokenizer, slab, ids, invalid, bytes);
            }
            let Some(&id) = ids.split_off_first() else { break };
            let token = decoding.token(tokenizer, id).ok_or_else(|| unknown_id(tokenizer, id))?;
            if !(self.skip_special && decoding.is_special(id)) {
                chain.feed(Some(&token), &mut self.progress, invalid, bytes)?;
            }
        }
        if is_end { chain.feed(None, &mut self.progress, invalid, bytes) } else { Ok(()) }
    }

    fn copy(
        &self,
        tokenizer: &Tokenizer,
        slab: &Slab,
        mut ids: &[u32],
        invalid: Invalid,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let decoding = tokenizer.decoding()?;
        loop {
            ids = &ids[slab.copy_ordinary(ids, self.skip_special, bytes)..];
            check_length(bytes.len())?;
            let Some(&id) = ids.split_off_first() else { return Ok(()) };
            if self.skip_special && decoding.is_special(id) {
                continue;
            }
            match slab.get(id) {
                [] if tokenizer.id_to_token(id).is_none() => return Err(unknown_id(tokenizer, id)),
                // Even an empty token ends a run of byte tokens.
                [] if invalid == Invalid::Replace
                    && decoding.chain.replacement() == Replacement::PerByte =>
                {
                    utf8::spoil_partial(bytes);
                }
                token => bytes.extend_from_slice(token),
            }
        }
    }
}
