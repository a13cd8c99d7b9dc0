//! When the engine may skip a stage that only respells text. See [`Spelling`](crate::model::Spelling).

use crate::{
    Spec,
    spec::{Algorithm, Model, PieceKind, PreTokenizer},
};

/// Whether byte-level respelling comes last, and the model does nothing with the spelling itself.
pub fn can_read_bytes(spec: &Spec) -> bool {
    let Model::Bpe(model) = &spec.model else { return false };
    let has_every_byte = || {
        let is_byte = |token: &str| {
            token.parse().is_ok_and(|c| crate::text::byte_level::to_byte(c).is_some())
        };
        spec.vocab.iter().filter(|(_, token)| is_byte(token)).nth(255).is_some()
    };
    matches!(spec.pre_tokenizers.last(), Some(PreTokenizer::ByteLevel { .. }))
        && model.continuing_prefix.is_empty()
        && model.end_suffix.is_empty()
        && (model.unknown.is_none() && !model.byte_fallback || has_every_byte())
}

/// Whether `▁` is an ordinary token wherever it stands, and so never spelled out in bytes.
pub fn can_read_spaces(spec: &Spec) -> bool {
    let Some(id) = spec.vocab.find("▁") else { return false };
    match &spec.model {
        Model::Bpe(model) => model.continuing_prefix.is_empty() && model.end_suffix.is_empty(),
        Model::SentencePiece(model) => {
            model.algorithm != Algorithm::Word && model.kinds[id as usize] == PieceKind::Normal
        }
        Model::Unigram(model) => model.unknown != Some(id),
        Model::WordPiece(_) | Model::WordLevel { .. } => false,
    }
}
