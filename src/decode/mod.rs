//! From ids back to text.
//!
//! A spec's decoders are lowered to a chain of small steps, each of which passes on whatever no
//! later token can change. Run token by token, the chain decodes anything, and is its own stream.
//!
//! In the pipelines of real models only the first token or so is treated differently: once the
//! chain has *settled*, each token stands for fixed bytes. Those are worked out once, into a slab,
//! and the rest of a text is copied from there.

mod chain;
mod literal;
mod pieces;
mod slab;
mod step;
mod stream;
mod utf16;
mod utf8;

use crate::{
    Error, Result, Spec, Tokenizer,
    error::{bail, error},
    limits::MAX_TEXT_BYTES,
    pattern::RegexEngine,
    spec::{Decoder, Model, Normalizer, PieceKind},
    text::byte_level,
};
use alloc::{borrow::Cow, string::String, vec, vec::Vec};
use chain::{Chain, Progress, Token};
use slab::Slab;
use utf8::Invalid;

pub use stream::Stream;
pub use utf16::to_utf16;

/// A tokenizer's decoders, compiled.
pub struct Decoding {
    chain: Chain,
    /// `None` if a token's bytes depend on its neighbours.
    slab: Option<Slab>,
    /// By id.
    is_special: Vec<bool>,
    /// The decoders read tokens in the byte alphabet, in which added tokens are not written.
    respells_added: bool,
}

impl Decoding {
    /// Compiles the decoders of `tokenizer`.
    pub fn new(tokenizer: &Tokenizer, engine: RegexEngine) -> Result<Self> {
        let spec = tokenizer.spec();
        let is_special = special_by_id(spec);
        let respells_added =
            spec.decoders.iter().flatten().any(|d| matches!(d, Decoder::ByteLevel))
                && !spec.normalizers.iter().any(|n| matches!(n, Normalizer::ByteLevel));
        let chain = Chain::new(spec, engine)?;
        let mut decoding = Self { chain, slab: None, is_special, respells_added };
        if decoding.chain.settles() {
            decoding.slab = Some(decoding.fill_slab(tokenizer)?);
        }
        Ok(decoding)
    }

    fn fill_slab(&self, tokenizer: &Tokenizer) -> Result<Slab> {
        let mut progress = Progress::default();
        Slab::new(&self.is_special, |id, bytes| match self.token(tokenizer, id) {
            Some(token) => self.chain.read_settled(&token, &mut progress, bytes),
            None => Ok(()),
        })
    }

    /// The token `id`, as the first step is to see it.
    fn token<'a>(&self, tokenizer: &'a Tokenizer, id: u32) -> Option<Token<'a>> {
        let (spec, text) = (tokenizer.spec(), tokenizer.id_to_token(id)?);
        let kind = match &spec.model {
            Model::SentencePiece(model) => model.kinds.get(id as usize).copied(),
            _ => None,
        };
        // An added `čaj` looks like the byte alphabet, but means itself.
        let is_ambiguous = self.respells_added
            && spec.vocab.get(id).is_none()
            && text.chars().all(|c| byte_level::to_byte(c).is_some());
        let text = match is_ambiguous {
            true => text.bytes().map(byte_level::to_char).collect(),
            false => Cow::Borrowed(text),
        };
        Some(Token { text, kind: kind.unwrap_or(PieceKind::Normal) })
    }

    fn is_special(&self, id: u32) -> bool {
        self.is_special.get(id as usize) == Some(&true)
    }
}

impl Tokenizer {
    /// The text that `ids` spell. Bytes that are not UTF-8 read as U+FFFD.
    pub fn decode(&self, ids: &[u32], skip_special: bool) -> Result<String> {
        let mut text = String::new();
        self.decode_into(ids, skip_special, &mut text)?;
        Ok(text)
    }

    /// As [`decode`](Self::decode), but replaces `text`, whose room is reused.
    pub fn decode_into(&self, ids: &[u32], skip_special: bool, text: &mut String) -> Result<()> {
        Stream::new(skip_special).advance(self, ids, true, text)
    }

    /// The bytes that `ids` spell, whether or not they are UTF-8.
    pub fn decode_bytes(&self, ids: &[u32]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Stream::new(false).write(self, ids, true, Invalid::Keep, &mut bytes)?;
        Ok(bytes)
    }

    /// The text that `tokens` spell, as the vocabulary writes them. They need not be in it.
    pub fn tokens_to_string(&self, tokens: &[&str]) -> Result<String> {
        let decoding = self.decoding()?;
        let (mut progress, mut bytes) = (Progress::default(), Vec::new());
        for &text in tokens {
            let known = self.token_to_id(text).and_then(|id| {
                // A normalised added token is found by one spelling and decoded in another.
                decoding.token(self, id).filter(|_| self.id_to_token(id) == Some(text))
            });
            let token = known.unwrap_or(Token { text: text.into(), kind: PieceKind::Normal });
            decoding.chain.feed(Some(&token), &mut progress, Invalid::Replace, &mut bytes)?;
        }
        decoding.chain.feed(None, &mut progress, Invalid::Replace, &mut bytes)?;
        Ok(utf8::into_string(bytes, decoding.chain.replacement()))
    }

    /// The bytes that a token stands for in the middle of a text: ` the` for `▁the`, `Ġthe` and
    /// WordPiece's `the`, and `ing` for `##ing`. They may be only a part of a character.
    pub fn token_bytes(&self, id: u32) -> Result<Vec<u8>> {
        let decoding = self.decoding()?;
        let token = decoding.token(self, id).ok_or_else(|| unknown_id(self, id))?;
        match &decoding.slab {
            Some(slab) => Ok(slab.get(id).into()),
            None => decoding.chain.read_between(&token),
        }
    }

    /// The same, without a space that only parts the token from its neighbours.
    pub(crate) fn own_bytes(&self, id: u32) -> Result<Vec<u8>> {
        let decoding = self.decoding()?;
        decoding.chain.read_alone(&decoding.token(self, id).ok_or_else(|| unknown_id(self, id))?)
    }
}

/// For each id, whether it is a special token's.
pub(crate) fn special_by_id(spec: &Spec) -> Vec<bool> {
    let mut is_special = vec![false; spec.vocab_size() as usize];
    for token in &spec.added_tokens {
        is_special[token.id as usize] |= token.special;
    }
    is_special
}

#[cold]
fn unknown_id(tokenizer: &Tokenizer, id: u32) -> Error {
    let size = tokenizer.spec().vocab_size();
    let why = if id < size { "no token has it, though ids run up to" } else { "its ids end at" };
    let last = size.saturating_sub(1);
    error!(UnknownId, "id {id} is not in the vocabulary: {why} {last}. Is it another tokenizer's?")
}

/// A few ids can stand for any amount of text, so its size is checked as it grows.
fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        bail!(LimitExceeded, "the decoded text is over {MAX_TEXT_BYTES} bytes; decode it in parts");
    }
    Ok(())
}
