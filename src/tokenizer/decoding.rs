//! A tokenizer's calls from ids to text.

use super::Tokenizer;
use crate::{
    Result, Spec,
    decode::{DecodeOptions, DecodeStream, Decoding, Source, Stream},
};
use alloc::{boxed::Box, string::String, vec::Vec};

impl Source for Tokenizer {
    fn spec(&self) -> &Spec {
        &self.tables.spec
    }

    fn spelling(&self, id: u32) -> Option<&str> {
        self.id_to_token(id)
    }

    /// They are compiled on first use.
    fn decoding(&self) -> Result<&Decoding> {
        self.tables.decoding.get_or_try_init(|| Decoding::new(self).map(Box::new))
    }
}

impl Tokenizer {
    /// The text that `ids` spell. Bytes that are not UTF-8 read as U+FFFD.
    pub fn decode(&self, ids: &[u32], options: impl Into<DecodeOptions>) -> Result<String> {
        let mut text = String::new();
        self.decode_into(ids, options, &mut text)?;
        Ok(text)
    }

    /// As [`decode`](Self::decode), but replaces `text`, whose room is reused.
    pub fn decode_into(
        &self,
        ids: &[u32],
        options: impl Into<DecodeOptions>,
        text: &mut String,
    ) -> Result<()> {
        Stream::new(options).advance(self, ids, true, text)
    }

    /// Decodes ids as a model generates them.
    pub fn decode_stream(&self, options: impl Into<DecodeOptions>) -> DecodeStream {
        DecodeStream::new(Box::new(self.clone()), options.into())
    }

    /// The bytes that `ids` spell, whether or not they are UTF-8.
    pub fn decode_bytes(&self, ids: &[u32]) -> Result<Vec<u8>> {
        Stream::bytes(self, ids)
    }

    /// The text that `tokens` spell, as the vocabulary writes them. They need not be in it.
    pub fn tokens_to_string(&self, tokens: &[&str]) -> Result<String> {
        self.decoding()?.join(self, tokens, &|token| self.token_to_id(token))
    }

    /// The bytes that a token stands for in the middle of a text: ` the` for `▁the`, `Ġthe` and
    /// WordPiece's `the`, and `ing` for `##ing`. They may be only a part of a character.
    pub fn token_bytes(&self, id: u32) -> Result<Vec<u8>> {
        self.decoding()?.bytes_between(self, id)
    }

    /// The same, without a space that only parts the token from its neighbours.
    pub(crate) fn own_bytes(&self, id: u32) -> Result<Vec<u8>> {
        self.decoding()?.bytes_alone(self, id)
    }
}
