//! What a build leaves out.
//!
//! Without the feature `families`, only tokenizers like OpenAI's open. All the code is still
//! compiled and checked, but the stages test [`FAMILIES`] before they reach for anything else, so
//! the linker drops it.

use crate::{
    Result,
    error::bail,
    spec::{AddedToken, Decoder, Model, PreTokenizer, Spec},
};

/// Whether every kind of model, normaliser, pre-tokenizer and decoder is built in.
pub const FAMILIES: bool = cfg!(feature = "families");

/// Refuses a spec that needs what is left out.
pub fn check(spec: &Spec) -> Result<()> {
    if !FAMILIES && !is_like_openais(spec) {
        bail!(Unsupported, "this tokenizer needs the crate's feature `families`");
    }
    Ok(())
}

/// Stands in for the code that [`check`] keeps any tokenizer from reaching.
#[cold]
pub fn left_out() -> ! {
    unreachable!("the feature `families` is off")
}

/// Byte-level BPE after one split, with plain special tokens and no other stage.
fn is_like_openais(spec: &Spec) -> bool {
    let Model::Bpe(bpe) = &spec.model else { return false };
    let is_plain = |token: &AddedToken| {
        token.special && !(token.normalized || token.single_word || token.lstrip || token.rstrip)
    };
    let splits_once = matches!(
        spec.pre_tokenizers[..],
        [PreTokenizer::ByteLevel { add_prefix_space: false, .. }]
            | [PreTokenizer::Split { .. }, PreTokenizer::ByteLevel { add_prefix_space: false, .. }]
    );
    splits_once
        && (bpe.continuing_prefix.is_empty() && bpe.end_suffix.is_empty())
        && (bpe.unknown.is_none() && bpe.missing_unknown.is_none() && !bpe.byte_fallback)
        && (spec.normalizers.is_empty() && spec.trim_offsets.is_none())
        && spec.added_tokens.iter().all(is_plain)
        && matches!(spec.decoders.as_deref(), Some([Decoder::ByteLevel]))
}
