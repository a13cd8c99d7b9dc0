//! Decoding a few ids at a time. Decoding them all at once is a stream with one push.

use super::{
    chain::Progress,
    decoding::{Decoding, Source, unknown_id},
    limit::check_length,
    options::DecodeOptions,
    slab::Slab,
    utf8::{self, Invalid, Replacement},
};
use crate::{Result, features::FAMILIES, reserve::TryGrow};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::mem::take;

/// Turns ids into text as they come, at a constant cost for each.
///
/// The pieces that it gives join to what decoding all the ids at once gives. Each character comes
/// out as soon as it is whole and no later token can change it.
pub struct DecodeStream {
    source: Box<dyn Source + Send + Sync>,
    stream: Stream,
    text: String,
}

impl DecodeStream {
    pub(crate) fn new(source: Box<dyn Source + Send + Sync>, options: DecodeOptions) -> Self {
        Self { source, stream: Stream::new(options), text: String::new() }
    }

    /// The text that `ids` add. If one of them is refused, none is taken.
    pub fn push(&mut self, ids: &[u32]) -> Result<&str> {
        self.stream.push(&*self.source, ids, &mut self.text).map(|()| &*self.text)
    }

    /// Whatever was held back. The stream is then at the start of a text again.
    pub fn flush(&mut self) -> Result<&str> {
        self.stream.flush(&*self.source, &mut self.text).map(|()| &*self.text)
    }
}

/// The state of a [`DecodeStream`], for a caller that keeps the tokenizer and the buffer itself.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    options: DecodeOptions,
    /// Whether the ids so far are a prompt to skip, once there has been one.
    is_in_prompt: Option<bool>,
    progress: Progress,
    /// The slab has taken over from the chain.
    has_settled: bool,
    /// The first bytes of a character.
    partial: Vec<u8>,
}

impl Stream {
    /// A stream at the start of a text.
    pub fn new(options: impl Into<DecodeOptions>) -> Self {
        Self { options: options.into(), ..Self::default() }
    }

    /// Replaces `text` with what `ids` add. If one of them is refused, none is taken.
    pub fn push(&mut self, source: &dyn Source, ids: &[u32], text: &mut String) -> Result<()> {
        match ids
            .iter()
            .find(|&&id| !self.options.skip_unknown_ids && source.spelling(id).is_none())
        {
            Some(&id) => Err(unknown_id(source, id)),
            None => self.advance(source, ids, false, text),
        }
    }

    /// Replaces `text` with whatever was held back, and returns to the start of a text.
    pub fn flush(&mut self, source: &dyn Source, text: &mut String) -> Result<()> {
        core::mem::replace(self, Self::new(self.options)).advance(source, &[], true, text)
    }

    pub(crate) fn advance(
        &mut self,
        source: &dyn Source,
        ids: &[u32],
        is_end: bool,
        text: &mut String,
    ) -> Result<()> {
        let mut bytes = take(text).into_bytes();
        bytes.clear();
        bytes.append(&mut self.partial);
        self.write(source, ids, is_end, Invalid::Replace, &mut bytes)?;
        if !is_end {
            let whole = utf8::whole_length(&bytes);
            self.partial.extend_from_slice(&bytes[whole..]);
            bytes.truncate(whole);
        }
        *text = utf8::into_string(bytes, source.decoding()?.chain.replacement());
        Ok(())
    }

    /// All the bytes that `ids` spell, whether or not they are UTF-8.
    pub(crate) fn bytes(source: &dyn Source, ids: &[u32]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Self::default().write(source, ids, true, Invalid::Keep, &mut bytes)?;
        Ok(bytes)
    }

    /// What is left of `ids` once a prompt at the start of the text is skipped.
    fn after_prompt<'a>(&mut self, [prompt, start]: [u32; 2], ids: &'a [u32]) -> &'a [u32] {
        self.is_in_prompt = self.is_in_prompt.or(ids.first().map(|&first| first == prompt));
        if self.is_in_prompt != Some(true) {
            return ids;
        }
        let end = ids.iter().position(|&id| id == start);
        self.is_in_prompt = Some(end.is_none());
        &ids[end.unwrap_or(ids.len())..]
    }

    /// Refuses an id that has no token, unless such are to be skipped.
    fn pass_unknown(&self, source: &dyn Source, id: u32) -> Result<()> {
        if self.options.skip_unknown_ids { Ok(()) } else { Err(unknown_id(source, id)) }
    }

    /// Appends what `ids` spell. What comes from the slab is left for the caller to mend.
    fn write(
        &mut self,
        source: &dyn Source,
        mut ids: &[u32],
        is_end: bool,
        invalid: Invalid,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let decoding @ Decoding { chain, .. } = source.decoding()?;
        let slab = decoding.slab(source, ids.len());
        if let Some(markers) =
            decoding.prompt.filter(|_| FAMILIES && self.options.skip_special_tokens)
        {
            ids = self.after_prompt(markers, ids);
        }
        loop {
            if let Some(slab) = slab
                && (self.has_settled || chain.has_settled(&self.progress))
            {
                self.has_settled = true;
                return self.copy(source, slab, ids, invalid, bytes);
            }
            let Some(&id) = ids.split_off_first() else { break };
            match decoding.token(source, id) {
                None => self.pass_unknown(source, id)?,
                Some(_) if self.options.skip_special_tokens && decoding.is_special(id) => {}
                Some(token) => chain.feed(Some(&token), &mut self.progress, invalid, bytes)?,
            }
        }
        if is_end { chain.feed(None, &mut self.progress, invalid, bytes) } else { Ok(()) }
    }

    fn copy(
        &self,
        source: &dyn Source,
        slab: &Slab,
        mut ids: &[u32],
        invalid: Invalid,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let decoding = source.decoding()?;
        loop {
            ids = &ids[slab.copy_ordinary(ids, self.options.skip_special_tokens, bytes)?..];
            check_length(bytes.len())?;
            let Some(&id) = ids.split_off_first() else { return Ok(()) };
            if self.options.skip_special_tokens && decoding.is_special(id) {
                continue;
            }
            match slab.get(id) {
                [] if source.spelling(id).is_none() => self.pass_unknown(source, id)?,
                // Even an empty token ends a run of byte tokens.
                [] if invalid == Invalid::Replace
                    && decoding.chain.replacement() == Replacement::PerByte =>
                {
                    utf8::spoil_partial(bytes);
                }
                token => bytes.try_extend_from_slice(token)?,
            }
        }
    }
}
