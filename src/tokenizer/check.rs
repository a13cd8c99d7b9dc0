//! Refuses a spec whose parts do not fit together, so that the engine can trust its ids.

use crate::{
    Result, Spec,
    error::bail,
    features::{FAMILIES, left_out},
    limits::MAX_ID,
    spec::{AddedToken, Decoder, Model, PreTokenizer, Slot},
};

/// Far above any real token. The time per character grows with the longest.
const MAX_TOKEN_BYTES: usize = 1 << 16;

#[inline(never)]
pub fn check(spec: &Spec) -> Result<()> {
    if !FAMILIES && !is_like_openais(spec) {
        bail!(Unsupported, "this tokenizer needs the crate's feature `families`");
    }
    for token in &spec.added_tokens {
        if token.id > MAX_ID {
            bail!(
                LimitExceeded,
                "an added token has id {}; the highest allowed is {MAX_ID}",
                token.id
            );
        }
        check_length(token.id, &token.content)?;
    }
    if spec.vocab.longest() > MAX_TOKEN_BYTES {
        spec.vocab.iter().try_for_each(|(id, token)| check_length(id, token))?;
    }
    check_model(spec)?;

    let slots =
        spec.template.iter().flat_map(|template| template.single.iter().chain(&template.pair));
    for slot in slots {
        match *slot {
            Slot::Token { id: id @ 0x8000_0000.., .. } => {
                bail!(InvalidFile, "the template has id {id}, which is too high")
            }
            Slot::Text { sequence: 2.., .. } => {
                bail!(InvalidFile, "the template has more than two texts")
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_length(id: u32, token: &str) -> Result<()> {
    if token.len() > MAX_TOKEN_BYTES {
        bail!(
            LimitExceeded,
            "token {id} has {} bytes; the limit is {MAX_TOKEN_BYTES}",
            token.len()
        );
    }
    Ok(())
}

#[inline(never)]
fn check_model(spec: &Spec) -> Result<()> {
    let size = spec.vocab.len();
    let check_id = |id: u32, role: &str| {
        if id >= size {
            bail!(InvalidFile, "{role} has id {id}, which is not in the vocabulary");
        }
        Ok(())
    };
    let check_count = |count: usize, are_finite: bool| {
        if count != size as usize || !are_finite {
            bail!(InvalidFile, "the model needs a finite score for each of its {size} tokens");
        }
        Ok(())
    };
    let unknown = match &spec.model {
        Model::Bpe(model) => {
            let highest = model
                .merges
                .iter()
                .map(|merge| merge.left.max(merge.right).max(merge.result))
                .max();
            highest.map_or(Ok(()), |id| check_id(id, "a merge"))?;
            model.unknown
        }
        _ if !FAMILIES => left_out(),
        Model::Unigram(model) => {
            check_count(model.scores.len(), model.scores.iter().all(|score| score.is_finite()))?;
            model.unknown
        }
        Model::SentencePiece(model) => {
            check_count(model.scores.len(), model.scores.iter().all(|score| score.is_finite()))?;
            check_count(model.kinds.len(), true)?;
            None
        }
        Model::WordPiece(model) => model.unknown,
        Model::WordLevel { unknown } => *unknown,
    };
    unknown.map_or(Ok(()), |id| check_id(id, "the unknown token"))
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
