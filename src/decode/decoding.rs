//! A tokenizer's decoders, compiled.

use super::{
    chain::{Chain, Progress, Token},
    slab::Slab,
    utf8::{self, Invalid},
};
use crate::{
    Error, Result,
    error::error,
    features::FAMILIES,
    reserve::check_room,
    spec::{Model, PieceKind, Spec},
    table::gradual::Unfinished,
    text::byte_level,
};
use alloc::{borrow::Cow, string::String, vec, vec::Vec};
use once_cell::race::OnceBox;
use regex_automata::util::pool::Pool;

/// What decoding needs of a tokenizer.
pub trait Source {
    /// What it was made from.
    fn spec(&self) -> &Spec;

    /// The spelling of `id`. That of an added token may be normalised.
    fn spelling(&self, id: u32) -> Option<&str>;

    /// Its decoders.
    fn decoding(&self) -> Result<&Decoding>;
}

/// The tables for decoding.
pub struct Decoding {
    pub(super) chain: Chain,
    /// It never comes if a token's bytes depend on its neighbours.
    slab: OnceBox<Slab>,
    warm_up: Pool<WarmUp>,
    /// By id, whether it is skipped as special.
    is_special: Vec<bool>,
    /// The tokens that start Whisper's prompt, and the transcript after it.
    pub(super) prompt: Option<[u32; 2]>,
    /// The decoders read tokens in the byte alphabet, in which added tokens are not written.
    respells_added: bool,
}

/// One thread's progress with the slab.
#[derive(Default)]
struct WarmUp {
    /// The ids that are still to be decoded before the next step.
    due: usize,
    slab: Unfinished<Slab>,
}

/// Each so many ids pay for one step towards the slab, so that no call stalls.
const IDS_PER_STEP: usize = 2048;

/// More than the spellings take for each token.
const ROOM_PER_TOKEN: usize = 24;

impl Decoding {
    pub(crate) fn new(source: &dyn Source) -> Result<Self> {
        let spec = source.spec();
        // The vocabulary may be spelled on the way, which cannot refuse.
        check_room(ROOM_PER_TOKEN * spec.vocab_size() as usize)?;
        let mut decoding = Self {
            chain: Chain::new(spec)?,
            slab: OnceBox::new(),
            warm_up: Pool::new(WarmUp::default),
            is_special: special_by_id(spec),
            prompt: None,
            respells_added: spec.decodes_byte_alphabet(),
        };
        if FAMILIES && spec.settings.decodes_transcripts {
            decoding.mark_transcripts(spec);
        }
        Ok(decoding)
    }

    /// Whisper's timestamps, such as `<|1.50|>`, are not special tokens, but are skipped with them.
    fn mark_transcripts(&mut self, spec: &Spec) {
        let (mut prompt, mut start) = (None, None);
        for token in &spec.added_tokens {
            match token.content.strip_prefix("<|").and_then(|rest| rest.strip_suffix("|>")) {
                Some("startofprev") => prompt = Some(token.id),
                Some("startoftranscript") => start = Some(token.id),
                Some(time)
                    if time.contains('.')
                        && time.bytes().all(|b| b == b'.' || b.is_ascii_digit()) =>
                {
                    self.is_special[token.id as usize] = true;
                }
                _ => {}
            }
        }
        self.prompt = prompt.zip(start).map(Into::into);
    }

    /// The slab, if it is ready once a call with `count` ids has done its share.
    #[inline]
    pub(super) fn slab(&self, source: &dyn Source, count: usize) -> Option<&Slab> {
        self.slab.get().or_else(|| self.work_on_slab(source, count))
    }

    /// If that fails, the chain goes on alone, which only costs time.
    #[inline(never)]
    fn work_on_slab(&self, source: &dyn Source, mut count: usize) -> Option<&Slab> {
        let WarmUp { due, slab } = &mut *self.chain.settles().then(|| self.warm_up.get())?;
        let (len, mut progress) = (self.is_special.len(), Progress::default());
        let mut read = |id, bytes: &mut Vec<u8>| match self.token(source, id) {
            Some(token) => self.chain.read_settled(&token, &mut progress, bytes),
            None => Ok(()),
        };
        while count > *due && self.slab.get().is_none() {
            count -= core::mem::replace(due, IDS_PER_STEP);
            let add = |slab: &mut Slab, ids| slab.add(ids, &self.is_special, &mut read);
            slab.advance(&self.slab, len as u32, || Slab::with_room(len), add).ok()?;
        }
        *due = due.saturating_sub(count);
        self.slab.get()
    }

    /// The token `id`, as the first step is to see it.
    pub(super) fn token<'a>(&self, source: &'a dyn Source, id: u32) -> Option<Token<'a>> {
        let (spec, text) = (source.spec(), source.spelling(id)?);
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

    pub(super) fn is_special(&self, id: u32) -> bool {
        self.is_special.get(id as usize) == Some(&true)
    }

    /// The text that `tokens` spell. `id_of` finds those that are in the vocabulary.
    pub(crate) fn join(
        &self,
        source: &dyn Source,
        tokens: &[&str],
        id_of: &dyn Fn(&str) -> Option<u32>,
    ) -> Result<String> {
        let (mut progress, mut bytes) = (Progress::default(), Vec::new());
        for &text in tokens {
            // A normalised added token is found by one spelling and decoded in another.
            let id = id_of(text).filter(|&id| source.spelling(id) == Some(text));
            let known = id.and_then(|id| self.token(source, id));
            let token = known.unwrap_or(Token { text: text.into(), kind: PieceKind::Normal });
            self.chain.feed(Some(&token), &mut progress, Invalid::Replace, &mut bytes)?;
        }
        self.chain.feed(None, &mut progress, Invalid::Replace, &mut bytes)?;
        Ok(utf8::into_string(bytes, self.chain.replacement()))
    }

    /// The bytes of a token in the middle of a text.
    pub(crate) fn bytes_between(&self, source: &dyn Source, id: u32) -> Result<Vec<u8>> {
        let token = self.token(source, id).ok_or_else(|| unknown_id(source, id))?;
        if let Some(slab) = self.slab(source, 1) {
            return Ok(slab.get(id).into());
        }
        let mut bytes = Vec::new();
        match self.chain.settles() {
            true => self
                .chain
                .read_settled(&token, &mut Progress::default(), &mut bytes)
                .map(|()| bytes),
            false => self.chain.read_between(&token),
        }
    }

    /// The same, without a space that only parts the token from its neighbours.
    pub(crate) fn bytes_alone(&self, source: &dyn Source, id: u32) -> Result<Vec<u8>> {
        self.chain.read_alone(&self.token(source, id).ok_or_else(|| unknown_id(source, id))?)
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
pub(super) fn unknown_id(source: &dyn Source, id: u32) -> Error {
    let size = source.spec().vocab_size();
    let why = if id < size { "no token has it, though ids run up to" } else { "its ids end at" };
    let last = size.saturating_sub(1);
    error!(UnknownId, "id {id} is not in the vocabulary: {why} {last}. Is it another tokenizer's?")
}
