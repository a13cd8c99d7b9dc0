//! Spells the tokens that a vocabulary has gained in those that it had.

use super::model::BareModel;
use crate::{Result, Spec, error::bail, spec::Model};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Each id that `extended` has beyond those of `base`, with the ids that `base` gives to its text.
/// The mean of their embeddings is a good start for its own.
pub fn original_ids(base: &Spec, extended: &Spec) -> Result<Vec<(u32, Vec<u32>)>> {
    if let Some((id, _)) =
        base.vocab.iter().find(|&(id, token)| extended.vocab.get(id) != Some(token))
    {
        bail!(
            InvalidArgument,
            "the second tokenizer does not extend the first: they differ at id {id}"
        );
    }
    let first = base.vocab_size();
    let mut parts = HashMap::new();
    if let Model::Bpe(model) = &extended.model {
        let new_merges =
            model.merges.iter().filter(|merge| merge.left.max(merge.right) < merge.result);
        parts.extend(
            new_merges.filter(|merge| merge.result >= first).map(|m| (m.result, [m.left, m.right])),
        );
    }
    let mut model = BareModel::new(&base.vocab, &base.model)?;
    let mut origins: Vec<(u32, Vec<u32>)> = Vec::new();
    for (id, token) in extended.vocab.iter().filter(|&(id, _)| id >= first) {
        let mut ids = Vec::new();
        // A merge tells more than the spelling does, which the model would take for a whole word.
        for part in parts.get(&id).into_iter().flatten() {
            match origins.binary_search_by_key(part, |&(id, _)| id) {
                Ok(earlier) => ids.extend(&origins[earlier].1),
                Err(_) => ids.push(*part),
            }
        }
        if ids.is_empty() {
            ids.extend(model.encode(token)?);
        }
        origins.push((id, ids));
    }
    Ok(origins)
}
