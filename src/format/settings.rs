//! [`Settings`] as the keys of tokenizer_config.json, both ways. Our own files use them too.

use super::{
    added::read_token,
    json::{Field, Names, Object, ToJson, name_of},
};
use crate::{
    Result,
    spec::{Roles, Settings, Side},
};
use alloc::{string::String, vec::Vec};

pub const SIDES: &Names<Side> = &[("Left", Side::Left), ("Right", Side::Right)];

/// In the order in which transformers gives ids to those that a vocabulary lacks.
pub const ROLE_KEYS: [&str; 7] =
    ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"];

/// The roles in the order of [`ROLE_KEYS`].
pub fn role_slots(roles: &mut Roles) -> [&mut Option<String>; 7] {
    let Roles { bos, eos, unk, pad, cls, sep, mask } = roles;
    [bos, eos, unk, sep, pad, cls, mask]
}

/// The spelling of a token that is a string or an object. Null and the empty string are none.
pub fn read_spelling(field: &Field) -> Result<Option<String>> {
    let token = field.optional(|field| read_token(field, true))?;
    Ok(token.map(|token| token.content).filter(|spelling| !spelling.is_empty()))
}

/// Takes what the objects in `layers` state, the later over the earlier, and leaves the rest of
/// `settings` as it is.
pub fn read_settings(layers: &[Field], settings: &mut Settings) -> Result<()> {
    let get = |key| Field::topmost(layers, key);
    for (key, role) in ROLE_KEYS.into_iter().zip(role_slots(&mut settings.roles)) {
        if get(key).is_stated() {
            *role = read_spelling(&get(key))?;
        }
    }
    read_named_tokens(layers, &mut settings.named_tokens);
    settings.split_special_tokens =
        get("split_special_tokens").flag_or(settings.split_special_tokens)?;
    settings.padding_side = get("padding_side").one_of_or(SIDES, settings.padding_side)?;
    settings.truncation_side = get("truncation_side").one_of_or(SIDES, settings.truncation_side)?;

    // transformers writes 1e30 for no limit, and once called the field `max_len`.
    for key in ["max_len", "model_max_length"] {
        if let Some(length) = get(key).optional(Field::float)? {
            settings.model_max_length = Some(length as u32).filter(|n| (1..u32::MAX).contains(n));
        }
    }
    if get("chat_template").is_stated() {
        settings.chat_templates = read_chat_templates(&get("chat_template"))?;
    }
    Ok(())
}

/// Any other key that ends in `_token` and holds one, at the top or among the extra tokens.
fn read_named_tokens(layers: &[Field], named: &mut Vec<(String, String)>) {
    /// Real files have a dozen.
    const MAX_NAMED_TOKENS: usize = 1024;

    for layer in layers {
        for object in [*layer, layer.get("extra_special_tokens")] {
            for (key, field) in object.members().unwrap_or_default() {
                if key.ends_with("_token")
                    && !ROLE_KEYS.contains(&key)
                    && named.len() < MAX_NAMED_TOKENS
                    && let Ok(spelling) = read_spelling(&field)
                {
                    named.retain(|(known, _)| known != key);
                    named.extend(spelling.map(|spelling| (key.into(), spelling)));
                }
            }
        }
    }
}

/// One template, an object of them by name, or a list of names and templates.
pub fn read_chat_templates(field: &Field) -> Result<Vec<(String, String)>> {
    let mut templates = Vec::new();
    if let Some(source) = field.as_text() {
        templates.push(("default".into(), source.into()));
    } else if field.is_object() {
        for (name, source) in field.members()? {
            templates.push((name.into(), source.string()?));
        }
    } else {
        for named in field.items()? {
            templates.push((named.get("name").string()?, named.get("template").string()?));
        }
    }
    Ok(templates)
}

/// The inverse of [`read_settings`]: calls `put` with each key and its value. A role that is not
/// filled is null, so that no default fills it.
pub fn write_settings(settings: &Settings, put: &mut dyn FnMut(&str, &dyn ToJson)) {
    for (key, role) in ROLE_KEYS.into_iter().zip(role_slots(&mut settings.roles.clone())) {
        put(key, role);
    }
    settings.named_tokens.iter().for_each(|(key, spelling)| put(key, spelling));
    put("split_special_tokens", &settings.split_special_tokens);
    put("padding_side", &name_of(SIDES, settings.padding_side).to_ascii_lowercase());
    put("truncation_side", &name_of(SIDES, settings.truncation_side).to_ascii_lowercase());
    if let Some(length) = settings.model_max_length {
        put("model_max_length", &length);
    }
    let named = |(name, source): &(String, String)| {
        Object::default().with("name", name).with("template", source)
    };
    match &settings.chat_templates[..] {
        [] => {}
        [(name, source)] if name == "default" => put("chat_template", source),
        all => put("chat_template", &all.iter().map(named).collect::<Vec<_>>()),
    }
}

/// The settings in a file of our own, which also has those that tokenizer_config.json lacks.
pub fn write_own_settings(settings: &Settings) -> Object {
    let mut object = Object::default();
    write_settings(settings, &mut |key, value| object.add(key, value));
    if settings.decodes_transcripts {
        object.add("decodes_transcripts", &true);
    }
    if let Some(type_id) = &settings.pad_type_id {
        object.add("pad_type_id", type_id);
    }
    if let Some(token) = &settings.fill_token {
        object.add("fills_at", token);
    }
    if !settings.origin.config.is_empty() {
        object.add("origin", &settings.origin.config);
    }
    object
}

/// The inverse of [`write_own_settings`].
pub fn read_own_settings(field: &Field, settings: &mut Settings) -> Result<()> {
    settings.decodes_transcripts = field.get("decodes_transcripts").flag_or(false)?;
    settings.pad_type_id = field.get("pad_type_id").optional(Field::type_id)?;
    settings.fill_token = field.get("fills_at").as_text().map(Into::into);
    settings.origin.config = field.get("origin").text_or("")?.into();
    read_settings(&[*field], settings)
}
