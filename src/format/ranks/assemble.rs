//! What rank files and tekken.json share: tokens in base64, and merges that their ranks imply.

use super::{merges, pattern};
use crate::{
    Result,
    error::bail,
    format::{
        added::{self, Numbering},
        json::Quoted,
    },
    spec::{AddedToken, Bpe, Decoder, Model, Spec, Vocab},
    text::byte_level,
};
use alloc::{string::String, vec, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};

/// Finding a token's merge takes time in the square of its length. The longest real ones have 256.
const MAX_TOKEN_BYTES: usize = 1024;

pub fn assemble(vocab: Vocab, pattern: &str, special: Vec<AddedToken>) -> Result<Spec> {
    added::check_ids_are_free(&vocab, &special)?;
    let merges = merges::derive(&vocab)?;
    // tiktoken looks the whole word up first, which matters if no merge leads to some token.
    let ignore_merges = merges.len() + 256 != vocab.count() as usize;
    let bpe = Bpe { merges, ignore_merges, ..Bpe::default() };
    let mut spec = Spec {
        pre_tokenizers: pattern::pre_tokenizers(pattern)?,
        decoders: Some(vec![Decoder::ByteLevel]),
        ..Spec::new(vocab, Model::Bpe(bpe))
    };
    spec.settings.split_special_tokens = true;
    added::add(&mut spec, special, Numbering::Stated)?;
    Ok(spec)
}

/// Respells base64 in GPT-2's alphabet, in buffers that it keeps.
#[derive(Default)]
pub struct Speller {
    bytes: Vec<u8>,
    spelled: String,
}

impl Speller {
    pub fn spell(&mut self, base64: &str) -> Result<&str> {
        self.bytes.clear();
        // Whisper's empty token is a lone `=`.
        if BASE64.decode_vec(base64.trim_end_matches('='), &mut self.bytes).is_err() {
            bail!(InvalidFile, "{} is not base64", Quoted(base64));
        }
        if self.bytes.len() > MAX_TOKEN_BYTES {
            bail!(
                LimitExceeded,
                "a token is longer than {MAX_TOKEN_BYTES} bytes, the most allowed"
            );
        }
        self.spelled.clear();
        self.spelled.extend(self.bytes.iter().copied().map(byte_level::to_char));
        Ok(&self.spelled)
    }
}
