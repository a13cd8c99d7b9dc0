//! Prepares the tokens that training starts from.

use super::model::{describe_next, kind, lowest_score, score};
use crate::{
    Result, Spec,
    error::{bail, error},
    spec::{Model, Normalizer, PieceKind, Roles, Slot},
};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// Puts the added tokens that lie past the model's vocabulary into it, so that new ids can follow.
///
/// tokenizers numbers such tokens on from the end of that vocabulary, whatever ids the file states,
/// so if they stayed outside they would all move.
pub(super) fn take_in_added_tokens(spec: &mut Spec) -> Result<()> {
    // Of two with one id, the first spells it.
    let added: BTreeMap<_, _> = spec.added_tokens.iter().rev().map(|t| (t.id, t)).collect();
    let lowest = lowest_score(spec);
    for id in spec.vocab.len()..spec.vocab_size() {
        let Some(token) = added.get(&id) else {
            if matches!(spec.model, Model::Unigram(_) | Model::SentencePiece(_)) {
                bail!(
                    Unsupported,
                    "no token has id {id}, and this model's list of pieces can have no gap"
                );
            }
            spec.vocab.push_hole()?;
            continue;
        };
        let kind = if token.special { PieceKind::Control } else { PieceKind::UserDefined };
        spec.vocab.push(&token.content)?;
        describe_next(&mut spec.model, kind, lowest);
        for normalizer in spec.normalizers.iter_mut().filter(|_| !token.special) {
            if let Normalizer::SentencePiece(rules) = normalizer {
                rules.protected.push(token.content.clone());
            }
        }
    }
    Ok(())
}

/// Drops all that was learned from text. The tokens that stay are numbered from 0 in their order,
/// and whatever names one by id follows it.
pub(super) fn forget_learned(spec: &mut Spec) -> Result<()> {
    let kept = kept_tokens(spec)?;
    let described: Vec<_> =
        kept.keys().map(|&id| (kind(spec, id), score(&spec.model, id))).collect();
    let new_ids: BTreeMap<u32, u32> = kept.keys().copied().zip(0..).collect();
    let follow = |id: &mut u32| new_ids.get(id).map(|&new| *id = new).is_some();

    spec.added_tokens.retain_mut(|token| follow(&mut token.id));
    for slot in spec.template.iter_mut().flat_map(|t| t.single.iter_mut().chain(&mut t.pair)) {
        if let Slot::Token { id, .. } = slot {
            follow(id);
        }
    }
    spec.settings.padding = spec
        .settings
        .padding
        .take()
        .and_then(|mut padding| follow(&mut padding.id).then_some(padding));
    let unknown = match &mut spec.model {
        Model::Bpe(model) => {
            model.merges.clear();
            &mut model.unknown
        }
        Model::Unigram(model) => {
            model.scores.clear();
            &mut model.unknown
        }
        Model::SentencePiece(model) => {
            (model.scores, model.kinds) = Default::default();
            &mut None
        }
        Model::WordPiece(model) => &mut model.unknown,
        Model::WordLevel { unknown } => unknown,
    };
    unknown.as_mut().map(follow);

    spec.vocab = Default::default();
    for (token, (kind, score)) in kept.values().zip(described) {
        spec.vocab.push(token)?;
        describe_next(&mut spec.model, kind, score.unwrap_or_default());
    }
    Ok(())
}

/// By id: the special tokens, those that a role or a template names, and the model's own markers.
fn kept_tokens(spec: &Spec) -> Result<BTreeMap<u32, String>> {
    let settings = &spec.settings;
    let Roles { bos, eos, unk, pad, cls, sep, mask, .. } = &settings.roles;
    let roles = [bos, eos, unk, pad, cls, sep, mask].into_iter().flatten();
    let roles = roles.chain(settings.named_tokens.iter().map(|(_, token)| token));
    let is_in_chat = |token: &str| {
        !token.trim().is_empty()
            && settings.chat_templates.iter().any(|(_, source)| source.contains(token))
    };

    let added =
        spec.added_tokens.iter().filter(|token| token.special || is_in_chat(&token.content));
    let markers = (0..spec.vocab.len())
        .filter(|&id| !matches!(kind(spec, id), PieceKind::Normal | PieceKind::Unused));
    let slots = spec.template.iter().flat_map(|t| t.single.iter().chain(&t.pair));
    let in_template = slots.filter_map(|slot| match *slot {
        Slot::Token { id, .. } => Some(id),
        Slot::Text { .. } => None,
    });
    let padding = settings.padding.iter().map(|padding| &padding.token);
    let named = roles.chain(padding).filter_map(|token| spec.vocab.find(token));

    let spell = |id: u32| {
        let added = || spec.added_tokens.iter().find(|token| token.id == id).map(|t| &*t.content);
        let missing = || error!(InvalidArgument, "the template has id {id}, which no token has");
        Ok((id, spec.vocab.get(id).or_else(added).ok_or_else(missing)?.into()))
    };
    added.map(|token| token.id).chain(markers).chain(in_template).chain(named).map(spell).collect()
}
