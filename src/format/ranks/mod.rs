//! tiktoken's rank files: a token in base64 and its rank on each line.
//!
//! They become byte-level BPE like any other, with the merges that the ranks imply.

mod known;
mod merges;
mod pattern;
mod tekken;

use super::{
    BASE64, Quoted, ReadOptions, Within,
    added::{self, Numbering},
    detect,
    vocabulary::VocabBuilder,
};
use crate::{
    Result,
    error::{bail, error},
    spec::{AddedToken, Bpe, Decoder, Model, Spec, Vocab},
    text::byte_level,
};
use alloc::{string::String, vec, vec::Vec};
use base64::Engine;

pub use tekken::read_tekken;

/// Finding a token's merge takes time in the square of its length. The longest real ones have 256.
const MAX_TOKEN_BYTES: usize = 1024;

/// Whether a rank file could start with this line.
pub fn is_row(line: &[u8]) -> bool {
    let row = str::from_utf8(line).ok().and_then(split_row);
    row.is_some_and(|(token, _)| BASE64.decode(token).is_ok())
}

fn split_row(line: &str) -> Option<(&str, u32)> {
    let (token, rank) = line.trim_ascii().split_once([' ', '\t'])?;
    Some((token, rank.trim_ascii().parse().ok()?))
}

#[inline(never)]
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Spec> {
    let (mut builder, mut speller) = (VocabBuilder::default(), Speller::default());
    let lines = detect::lines(detect::text(file)?);
    for (number, line) in lines.filter(|(_, line)| !line.trim_ascii().is_empty()) {
        split_row(line)
            .ok_or_else(|| error!(InvalidFile, "{} must be base64 and a rank", Quoted(line)))
            .and_then(|(token, rank)| builder.insert(speller.spell(token)?, rank))
            .within(format_args!("line {number}"))?;
    }
    let vocab = builder.finish()?;

    let known = known::recognize(&vocab);
    let Some(pattern) = options.pattern.as_deref().or(known.map(|known| known.pattern)) else {
        bail!(
            InvalidArgument,
            "this rank file is not a known one, and does not say how to split text: give the \
             option pattern (tiktoken's pat_str), and specialTokens if it has any"
        );
    };
    let special = match &options.special_tokens {
        Some(tokens) => tokens.iter().map(|(token, id)| added::special(token, *id)).collect(),
        None => known.map(|known| known.special_tokens()).unwrap_or_default(),
    };
    assemble(vocab, pattern, special)
}

fn assemble(vocab: Vocab, pattern: &str, special: Vec<AddedToken>) -> Result<Spec> {
    added::check_ids_are_free(&vocab, &special)?;
    // tiktoken looks the whole word up first, so it finds tokens that no merge leads to.
    let bpe = Bpe { merges: merges::derive(&vocab)?, ignore_merges: true, ..Bpe::default() };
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
struct Speller {
    bytes: Vec<u8>,
    spelled: String,
}

impl Speller {
    fn spell(&mut self, base64: &str) -> Result<&str> {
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
