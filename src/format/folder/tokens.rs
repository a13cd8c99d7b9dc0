//! The added tokens and roles that a folder gives its tokenizer.

use super::{
    class::{Extras, Recipe},
    classes::{self, CONVENTIONS},
    config::Config,
    languages,
};
use crate::{
    Result,
    format::{
        added::{
            Known, Lookup, Numbering, add, check_ids_are_free, in_id_order, read_token, special,
        },
        settings::{ROLE_KEYS, role_slots},
    },
    spec::{AddedToken, Spec},
};
use alloc::{format, string::String, vec::Vec};

/// Of T5's markers of masked spans, or Pegasus's unused tokens. Each has about 100.
const MAX_NUMBERED: u32 = 10_000;

/// Completes a tokenizer that has its own added tokens. If it `is_ours`, its roles are complete.
pub fn amend(config: &Config, spec: &mut Spec, is_ours: bool) -> Result<()> {
    let (mut listed, has_flags) = listed_tokens(config)?;
    let named = named_tokens(config, spec, is_ours)?;
    // The listed flags count over those of tokenizer.json, but its special roles stay special.
    let (mut known, mut roles) = (Lookup::new(spec, &listed)?, Lookup::of(&named)?);
    listed.retain_mut(|token| {
        let known = known.entry(&token.content).map(|known| *known).unwrap_or_default();
        token.special |=
            roles.entry(&token.content).is_some() && (known.special || known.place.is_none());
        known.place.is_none_or(|place| {
            has_flags
                && spec.added_tokens[place]
                    != AddedToken { id: spec.added_tokens[place].id, ..token.clone() }
        })
    });
    add(spec, listed, Numbering::From(spec.vocab_size()))?;
    // A role that convention gave to a token of the vocabulary does not change how text is read.
    let is_stated = |key: &&str| !config.get(key).is_null();
    let reads_roles = !is_ours && (config.is_followed || ROLE_KEYS.iter().any(is_stated));
    add_new(spec, named, if reads_roles { is_not_added } else { |known| known.id.is_none() })
}

/// Completes a tokenizer that was built around a vocabulary.
pub fn build(config: &Config, spec: &mut Spec, is_sentencepiece: bool) -> Result<()> {
    let (mut listed, has_flags) = listed_tokens(config)?;
    // Only a SentencePiece model, which is hard to edit, gets new names for its spare pieces.
    if !is_sentencepiece {
        check_ids_are_free(&spec.vocab, &listed)?;
    }
    add(spec, listed.clone(), Numbering::Stated)?;
    if !config.is_followed && config.class.is_some_and(|class| class.extras == Extras::Sentinels) {
        let sentinels = numbered("extra_id", 0, count(config, "extra_ids", 100)?);
        add_new(spec, sentinels.iter().rev().map(|name| special(name, 0)).collect(), is_not_added)?;
    }
    let named = named_tokens(config, spec, false)?;

    // A token that is named is special. Its other flags are those that it is listed with, if any.
    let mut roles = Lookup::of(&named)?;
    listed.retain_mut(|token| {
        token.special = true;
        has_flags && roles.entry(&token.content).is_some()
    });
    let mut first = Lookup::of(&named)?;
    let is_first = |token: &AddedToken| {
        first.entry(&token.content).is_some_and(|seen| !core::mem::replace(&mut seen.special, true))
    };
    let named = named.into_iter().filter(is_first).collect();
    add(spec, named, Numbering::From(spec.vocab_size()))?;
    add(spec, listed, Numbering::Stated).map(drop)
}

fn is_not_added(known: &Known) -> bool {
    known.place.is_none()
}

/// Adds the tokens that `is_new` accepts, and leaves the others as they are.
fn add_new(spec: &mut Spec, mut tokens: Vec<AddedToken>, is_new: fn(&Known) -> bool) -> Result<()> {
    let mut lookup = Lookup::new(spec, &tokens)?;
    tokens.retain(|token| lookup.entry(&token.content).is_some_and(|known| is_new(known)));
    add(spec, tokens, Numbering::From(spec.vocab_size())).map(drop)
}

/// The tokens that the files list with ids, in the order of those, and whether they have flags.
pub fn listed_tokens(config: &Config) -> Result<(Vec<AddedToken>, bool)> {
    let (by_id, legacy, mut tokens) =
        (config.get("added_tokens_decoder"), config.added_tokens(), Vec::new());
    for (id, field) in by_id.members()? {
        let id = id.parse().map_err(|_| field.expected("keyed by an id"))?;
        tokens.push(AddedToken { id, ..read_token(&field, false)? });
    }
    let has_flags = !tokens.is_empty();
    for (content, id) in if has_flags { Vec::new() } else { legacy.members()? } {
        let (id, content) = (id.integer()?, content.into());
        tokens.push(AddedToken { id, content, normalized: true, ..AddedToken::default() });
    }
    Ok((in_id_order(&tokens)?.into_iter().cloned().collect(), has_flags))
}

/// Fills the roles, and gives their tokens and the other special ones, in the order of their ids
/// if they are new.
fn named_tokens(config: &Config, spec: &mut Spec, is_ours: bool) -> Result<Vec<AddedToken>> {
    let mut named = Vec::new();
    for index in 0..ROLE_KEYS.len() {
        let token = choose_role(config, spec, index, is_ours)?;
        *role_slots(&mut spec.settings.roles)[index] =
            token.as_ref().map(|token| token.content.clone());
        named.extend(token);
    }
    let lists = ["additional_special_tokens", "extra_special_tokens"].map(|key| config.get(key));
    for list in &lists {
        let members = list.members().map(|all| all.into_iter().map(|(_, field)| field).collect());
        for field in members.or_else(|_| list.items())? {
            named.push(read_token(&field, true)?);
        }
    }
    // M2M100's languages have ids, but are special only where the files list them.
    let class = config.followed_class().filter(|class| class.extras != Extras::M2M100 && !is_ours);
    if let Some(class) = class
        && (class.ids.contains("extras")
            || lists.iter().all(|list| list.is_null() || list.is_object()))
    {
        let mut extras = extras(config)?;
        if class.recipe == Recipe::Bytes {
            extras.reverse();
        }
        named.extend(extras.iter().map(|name| special(name, 0)));
    }
    Ok(named)
}

/// The token for the role at `index`: as the files state it, else the tokenizer's own choice, else
/// its class's default, or failing a class the first conventional spelling that it has.
fn choose_role(
    config: &Config,
    spec: &mut Spec,
    index: usize,
    is_ours: bool,
) -> Result<Option<AddedToken>> {
    let class = config.class.or_else(|| classes::implied(spec));
    let default = class
        .map(|class| class.roles.split(' ').nth(index).filter(|&role| role != "-").unwrap_or(""));
    let marked = default.unwrap_or("").trim_end_matches('?');
    let token = |spelling: &str| {
        let is_default = config.is_followed || spelling == marked.trim_matches('_');
        let (lstrip, rstrip) = (marked.starts_with('_'), marked.ends_with('_'));
        AddedToken {
            lstrip: lstrip && is_default,
            rstrip: rstrip && is_default,
            ..special(spelling, 0)
        }
    };
    let stated = config.get(ROLE_KEYS[index]);
    let mut own = role_slots(&mut spec.settings.roles)[index].clone();
    if stated.is_object() && own.is_some() {
        return read_token(&stated, true).map(Some);
    }
    if stated.is_stated() || is_ours {
        return Ok(own.as_deref().map(token));
    }
    if ROLE_KEYS[index] == "pad_token" {
        own = own.or(spec.settings.padding.as_ref().map(|padding| padding.token.clone()));
    }
    // Where a tokenizer marks its special tokens, an ordinary `<s>` is just text.
    let marks_special = class.is_none() && spec.added_tokens.iter().any(|token| token.special);
    let has = |spelling: &str| {
        spec.added_tokens.iter().any(|token| token.content == spelling)
            || (!marks_special && !spelling.is_empty() && spec.vocab.find(spelling).is_some())
    };
    let is_needed = config.is_followed && !marked.is_empty() && default == Some(marked);
    let mut defaults = default.map_or(CONVENTIONS[index], |_| marked.trim_matches('_')).split(' ');
    let spelling = own.as_deref().filter(|own| has(own));
    Ok(spelling.or_else(|| defaults.find(|spelling| is_needed || has(spelling))).map(token))
}

/// The further special tokens of the class, in the order of their ids.
pub fn extras(config: &Config) -> Result<Vec<String>> {
    let first =
        |list: &str, count| list.split_terminator(' ').take(count).map(String::from).collect();
    let marked =
        |list: &str, count| list.split(' ').take(count).map(|it| format!("__{it}__")).collect();
    let codes = config.get("language_codes").as_text();
    Ok(match config.class.map_or(Extras::Listed(""), |class| class.extras) {
        Extras::Listed(list) => first(list, usize::MAX),
        Extras::MBart(count) => first(languages::MBART, count),
        Extras::M2M100 if codes == Some("wmt21") => marked(languages::WMT21, usize::MAX),
        Extras::M2M100 => marked(languages::M2M100, usize::MAX),
        Extras::PlBart => marked(languages::PLBART, if codes == Some("multi") { 7 } else { 3 }),
        // `<extra_id_0>` has the last id.
        Extras::Sentinels => {
            numbered("extra_id", 0, count(config, "extra_ids", 0)?).into_iter().rev().collect()
        }
        Extras::Pegasus => {
            let (offset, mut tokens) = (count(config, "offset", 103)?, Vec::new());
            for (key, default) in [("mask_token_sent", "<mask_1>"), ("mask_token", "<mask_2>")] {
                let field = config.get(key);
                if offset > 0 && !(field.is_stated() && field.is_null()) {
                    tokens.push(
                        field
                            .optional(|it| read_token(it, true))?
                            .map_or(default.into(), |it| it.content),
                    );
                }
            }
            tokens.append(&mut numbered("unk", 2, offset));
            tokens
        }
    })
}

fn count(config: &Config, key: &str, default: u32) -> Result<u32> {
    let field = config.get(key);
    match field.integer_or(default)? {
        count @ ..=MAX_NUMBERED => Ok(count),
        _ => Err(field.expected("at most 10000")),
    }
}

fn numbered(stem: &str, start: u32, end: u32) -> Vec<String> {
    (start..end).map(|number| format!("<{stem}_{number}>")).collect()
}
