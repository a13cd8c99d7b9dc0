//! What stands for text that the vocabulary lacks.

use super::sink::Sink;
use crate::{
    Result,
    error::error,
    features::FAMILIES,
    spec::{Vocab, byte_of_token},
    table::{id_set::IdSet, trie::Trie},
};
use alloc::{boxed::Box, string::String, sync::Arc};
use core::ops::Range;

/// The unknown token, and the byte tokens where a model falls back on them.
#[derive(Clone)]
pub struct Unknown {
    pub id: Option<u32>,
    bytes: Option<Box<[Option<u32>; 256]>>,
    byte_tokens: IdSet,
    /// Each byte token gets the span of its whole unknown stretch, as in tokenizers' Unigram.
    pub bytes_span_stretch: bool,
    pub dictionary: Option<Arc<Dictionary>>,
}

/// The ids of a model that has them apart from its pieces: see [`SentencePiece::unlisted`].
///
/// [`SentencePiece::unlisted`]: crate::spec::SentencePiece::unlisted
pub struct Dictionary {
    /// The pieces from this id on give the unknown id.
    pub first_unlisted: u32,
    /// The tokens that are no pieces.
    pub others: Trie,
}

impl Unknown {
    pub fn new(id: Option<u32>) -> Self {
        Self {
            id,
            bytes: None,
            byte_tokens: IdSet::default(),
            bytes_span_stretch: false,
            dictionary: None,
        }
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
        if FAMILIES && let Some(dictionary) = &self.dictionary {
            return self.push_listed(dictionary, &mut { tokens }, sink);
        }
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

    /// [`push_fused`](Self::push_fused), with each token and each stretch looked up in `dictionary`.
    #[inline(never)]
    fn push_listed(
        &self,
        dictionary: &Dictionary,
        tokens: &mut dyn Iterator<Item = (Option<u32>, usize)>,
        sink: &mut Sink,
    ) -> Result<()> {
        let mut tokens = tokens.map(|(id, end)| (id.filter(|_| id != self.id), end)).peekable();
        let mut start = 0;
        while let Some((id, mut end)) = tokens.next() {
            while let Some((_, next)) = tokens.next_if(|next| id.is_none() && next.0.is_none()) {
                end = next;
            }
            match id.or_else(|| dictionary.others.get(&sink.word[start..end])) {
                Some(id) if id < dictionary.first_unlisted => sink.push(id, start..end),
                Some(_) => sink.push(self.id_for(sink.word)?, start..end),
                None => self.push(start..end, sink)?,
            }
            start = end;
        }
        Ok(())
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
