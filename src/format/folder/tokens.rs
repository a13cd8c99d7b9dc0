//! The added tokens, roles and template that a folder gives its tokenizer.

use super::{
    Config, Family,
    classes::{CONVENTIONS, Class, ROLE_KEYS},
    settings::role_slots,
};
use crate::{
    Result,
    format::{
        added::{
            Known, Lookup, Numbering, add, check_ids_are_free, in_id_order, read_token, special,
        },
        detect::Format,
        templates,
    },
    spec::{AddedToken, Model, Spec, TrimOffsets},
};
use alloc::{format, vec::Vec};

/// T5's markers of masked spans. It has 100.
const MAX_SENTINELS: u32 = 10_000;

pub fn complete(config: &Config, spec: &mut Spec, format: Format) -> Result<()> {
    // A tokenizer.json decides the ids, so the other files only add what it lacks.
    let is_whole = format == Format::TokenizerJson;
    let listed = listed_tokens(config)?;
    if is_whole {
        add_new(spec, listed, is_not_added)?;
    } else {
        // Only a SentencePiece model, which is hard to edit, gets new names for its spare pieces.
        if format != Format::SentencePiece {
            check_ids_are_free(&spec.vocab, &listed)?;
        }
        add(spec, listed, Numbering::Stated)?;
        add_new(spec, sentinels(config)?, is_not_added)?;
    }

    let (class, mut named) = (config.class().or_else(|| Class::implied(spec)), Vec::new());
    for (index, token) in choose_roles(config, class, spec)?.into_iter().enumerate() {
        *role_slots(&mut spec.settings.roles)[index] =
            token.as_ref().map(|token| token.content.clone());
        named.extend(token);
    }
    for key in ["additional_special_tokens", "extra_special_tokens"] {
        let source = config.source_of(key);
        let list = source.get(key);
        let members = list.members().map(|all| all.into_iter().map(|(_, field)| field).collect());
        for field in members.or_else(|_| list.items())? {
            named.push(read_token(&field, true)?);
        }
    }
    // added_tokens.json has no flags: a token in it is special if it is named here.
    add_new(
        spec,
        named,
        if is_whole { |known| known.id.is_none() } else { |known| !known.special },
    )?;
    if is_whole { Ok(()) } else { set_template(config, class, spec) }
}

fn is_not_added(known: &Known) -> bool {
    known.place.is_none()
}

/// Adds the tokens that `is_new` accepts, and leaves the others as they are.
fn add_new(spec: &mut Spec, mut tokens: Vec<AddedToken>, is_new: fn(&Known) -> bool) -> Result<()> {
    let mut lookup = Lookup::new(spec, &tokens)?;
    tokens.retain(|token| lookup.entry(&token.content).is_some_and(|known| is_new(known)));
    spec.add_tokens(tokens).map(drop)
}

/// The tokens that the files list with ids, in the order of those.
fn listed_tokens(config: &Config) -> Result<Vec<AddedToken>> {
    let (settings, legacy, mut tokens) = (config.settings(), config.added_tokens(), Vec::new());
    let by_id = settings.get("added_tokens_decoder");
    for (id, field) in by_id.members()? {
        let id = id.parse().map_err(|_| field.expected("keyed by an id"))?;
        tokens.push(AddedToken { id, ..read_token(&field, false)? });
    }
    if tokens.is_empty() {
        for (content, id) in legacy.members()? {
            let (id, content) = (id.integer()?, content.into());
            tokens.push(AddedToken { id, content, normalized: true, ..AddedToken::default() });
        }
    }
    in_id_order(&tokens).map(|tokens| tokens.into_iter().cloned().collect())
}

/// `<extra_id_0>` is the last id.
fn sentinels(config: &Config) -> Result<Vec<AddedToken>> {
    let settings = config.settings();
    let field = settings.get("extra_ids");
    let count = if config.family() == Some(Family::T5) { field.integer_or(100)? } else { 0 };
    if count > MAX_SENTINELS {
        return Err(field.expected("at most 10000"));
    }
    Ok((0..count).rev().map(|number| special(&format!("<extra_id_{number}>"), 0)).collect())
}

/// Each role's token: as the files state it, else the first that the tokenizer has of its own
/// choice and its class's default, or failing a class the conventional spellings.
fn choose_roles(
    config: &Config,
    class: Option<&Class>,
    spec: &Spec,
) -> Result<Vec<Option<AddedToken>>> {
    let mut own = spec.settings.roles.clone();
    own.pad = own.pad.or(spec.settings.padding.as_ref().map(|padding| padding.token.clone()));

    // Where a tokenizer marks its special tokens, an ordinary `<s>` is just text.
    let marks_special = class.is_none() && spec.added_tokens.iter().any(|token| token.special);

    let mut roles = Vec::new();
    for (index, own) in role_slots(&mut own).into_iter().enumerate() {
        let key = ROLE_KEYS[index];
        if config.source_of(key).get(key).is_stated() {
            roles.push(config.stated_token(key)?);
            continue;
        }
        let defaults = class.map_or(CONVENTIONS[index], |class| class.role(index)).split(' ');
        let has = |spelling: &str| {
            spec.added_tokens.iter().any(|token| token.content == spelling)
                || (!marks_special && !spelling.is_empty() && spec.vocab.find(spelling).is_some())
        };
        let spelling = own.as_deref().into_iter().chain(defaults).find(|spelling| has(spelling));
        // As in a sentence, RoBERTa's mask stands for a word with the space before it.
        let lstrip = spelling == Some("<mask>")
            && class.is_some_and(|class| class.family == Family::Roberta);
        roles.push(spelling.map(|spelling| AddedToken { lstrip, ..special(spelling, 0) }));
    }
    Ok(roles)
}

fn set_template(config: &Config, class: Option<&Class>, spec: &mut Spec) -> Result<()> {
    let (settings, roles) = (config.settings(), &spec.settings.roles);
    let [bos, eos, cls, sep] = [&roles.bos, &roles.eos, &roles.cls, &roles.sep].map(|role| {
        let is_role = |token: &&AddedToken| Some(&token.content) == role.as_ref();
        spec.added_tokens.iter().find(is_role).map(|token| token.id)
    });
    let is_word_piece = matches!(spec.model, Model::WordPiece(_));
    let family = class.map(|class| class.family).or(is_word_piece.then_some(Family::Bert));
    spec.template = match (family, cls.zip(sep), bos.zip(eos)) {
        (Some(Family::Bert), Some((cls, sep)), _) => Some(templates::bert(cls, sep)),

        (Some(Family::Roberta), Some((cls, sep)), _)
        | (Some(Family::Clip), _, Some((cls, sep))) => Some(templates::roberta(cls, sep)),
        _ => {
            let is_t5 = family == Some(Family::T5);
            let add_bos = settings.get("add_bos_token").flag_or(family == Some(Family::Llama))?;
            let add_eos = settings.get("add_eos_token").flag_or(is_t5)?;
            let (bos, eos) = (bos.filter(|_| add_bos), eos.filter(|_| add_eos));
            bos.or(eos).map(|_| templates::each_text(bos, eos, u8::from(!is_t5)))
        }
    };
    if family == Some(Family::Roberta) && settings.get("trim_offsets").flag_or(true)? {
        let add_prefix_space = settings.get("add_prefix_space").flag_or(false)?;
        spec.trim_offsets = Some(TrimOffsets { add_prefix_space });
    }
    Ok(())
}
