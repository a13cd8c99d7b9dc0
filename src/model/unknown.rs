//! What stands for text that the vocabulary lacks.

use super::sink::Sink;
use crate::{
    Result,
    error::error,
    spec::{Vocab, byte_of_token},
    table::id_set::IdSet,
};
use alloc::{boxed::Box, string::String};
use core::ops::Range;

/// The unknown token, and the byte tokens where a model falls back on them.
#[derive(Clone)]
pub struct Unknown {
    pub id: Option<u32>,
    bytes: Option<Box<[Option<u32>; 256]>>,
    byte_tokens: IdSet,
    /// Each byte token gets the span of its whole unknown stretch, as in tokenizers' Unigram.
    pub bytes_span_stretch: bool,
}

impl Unknown {
    pub fn new(id: Option<u32>) -> Self {
        Self { id, bytes: None, byte_tokens: IdSet::default(), bytes_span_stretch: false }
    }

    #[inline(never)]
    pub fn with_fallback(id: Option<u32>, byte_fallback: bool, vocab: &Vocab) -> Self {
        let mut byte_tokens = IdSet::default();
        let bytes = byte_fallback.then(|| {
            let mut ids = Box::new([None; 256]);
            for (id, token) in vocab.iter() {
                if let Some(byte) = byte_of_token(token) {
                    ids[byte as usize] = Some(id);
                    byte_tokens.insert(id);
                }
            }
            ids
        });
        Self { bytes, byte_tokens, ..Self::new(id) }
    }

    /// The tokens for the bytes of `text`, if there is one for each.
    pub fn byte_ids<'a>(&'a self, text: &'a [u8]) -> Option<impl Iterator<Item = u32> + 'a> {
        let ids = self.bytes.as_ref()?;
        let each = text.iter().map(|&byte| ids[byte as usize]);
        each.clone().all(|id| id.is_some()).then(|| each.flatten())
    }

    pub fn falls_back(&self) -> bool {
        self.bytes.is_some()
    }

    /// Whether any text at all can be spelled in bytes.
    pub fn has_every_byte(&self) -> bool {
        self.bytes.as_ref().is_some_and(|ids| ids.iter().all(Option::is_some))
    }

    /// Whether `id` can stand in for other text than it spells.
    #[inline]
    pub fn stands_in(&self, id: u32) -> bool {
        self.id == Some(id) || self.byte_tokens.contains(id)
    }

    /// Adds a word's tokens, given with their ends. A run of `None` is one unknown stretch.
    #[inline]
    pub fn push_fused(
        &self,
        tokens: impl Iterator<Item = (Option<u32>, usize)>,
        sink: &mut Sink,
    ) -> Result<()> {
        let (mut pushed, mut start) = (0, 0);
        for (id, end) in tokens {
            if let Some(id) = id {
                if pushed < start {
                    self.push(pushed..start, sink)?;
                }
                sink.push(id, start..end);
                pushed = end;
            }
            start = end;
        }
        if pushed < start { self.push(pushed..start, sink) } else { Ok(()) }
    }

    fn push(&self, stretch: Range<usize>, sink: &mut Sink) -> Result<()> {
        let text = &sink.word[stretch.clone()];
        match self.byte_ids(text) {
            Some(ids) if self.bytes_span_stretch => {
                ids.for_each(|id| sink.push(id, stretch.clone()))
            }
            Some(ids) => ids.zip(stretch).for_each(|(id, at)| sink.push(id, at..at + 1)),
            None => sink.push(self.id_for(text)?, stretch),
        }
        Ok(())
    }

    /// The unknown token, which `text` needs.
    pub fn id_for(&self, text: &[u8]) -> Result<u32> {
        self.id.ok_or_else(|| {
            let shown = String::from_utf8_lossy(&text[..text.len().min(60)]);
            error!(UnknownText, "the vocabulary cannot spell \"{shown}\", and has no unknown token")
        })
    }
}
