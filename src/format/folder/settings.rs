//! The settings in tokenizer_config.json, both ways.

use super::classes::ROLE_KEYS;
use crate::{
    Result,
    format::{
        json::{Field, Object, ToJson, name_of},
        tokenizer_json::{Dialect, SIDES, write_token},
    },
    spec::{Model, Roles, Settings, Slot, Spec},
};
use alloc::{string::String, vec, vec::Vec};

/// The roles in the order of [`ROLE_KEYS`].
pub fn role_slots(roles: &mut Roles) -> [&mut Option<String>; 7] {
    let Roles { bos, eos, unk, pad, cls, sep, mask } = roles;
    [bos, eos, unk, pad, cls, sep, mask]
}

/// Takes what `file` states, and leaves the rest of `settings` as it is.
pub fn read_settings(file: &Field, settings: &mut Settings) -> Result<()> {
    // Roles that are spelled out in full, with flags, are left to the folder.
    for (key, role) in ROLE_KEYS.into_iter().zip(role_slots(&mut settings.roles)) {
        let stated = file.get(key).as_text().filter(|spelling| !spelling.is_empty());
        *role = role.take().or(stated.map(String::from));
    }
    let split = file.get("split_special_tokens");
    settings.split_special_tokens = split.flag_or(settings.split_special_tokens)?;

    let stored = settings.padding.as_ref().map(|padding| padding.side);
    settings.padding_side =
        file.get("padding_side").one_of_or(SIDES, stored.unwrap_or_default())?;
    let stored = settings.truncation.map(|truncation| truncation.side);
    settings.truncation_side =
        file.get("truncation_side").one_of_or(SIDES, stored.unwrap_or_default())?;

    // transformers writes 1e30 for no limit, and once called the field `max_len`.
    let key = if file.get("model_max_length").is_null() { "max_len" } else { "model_max_length" };
    let length = file.get(key).optional(Field::float)?;
    settings.model_max_length = length.map(|n| n as u32).filter(|n| (1..u32::MAX).contains(n));

    let templates = file.get("chat_template");
    if let Some(source) = templates.as_text() {
        settings.chat_templates = vec![("default".into(), source.into())];
    } else if templates.is_object() {
        for (name, source) in templates.members()? {
            settings.chat_templates.push((name.into(), source.string()?));
        }
    } else {
        for named in templates.items()? {
            settings
                .chat_templates
                .push((named.get("name").string()?, named.get("template").string()?));
        }
    }
    Ok(())
}

/// The inverse of [`read_settings`]. A role that is not filled is null, so no default fills it.
pub fn write_settings(settings: &Settings) -> Object {
    let mut object = Object::default();
    for (key, role) in ROLE_KEYS.into_iter().zip(role_slots(&mut settings.roles.clone())) {
        object.add(key, role);
    }
    object.add("split_special_tokens", &settings.split_special_tokens);
    object.add("padding_side", &name_of(SIDES, settings.padding_side).to_ascii_lowercase());
    object.add("truncation_side", &name_of(SIDES, settings.truncation_side).to_ascii_lowercase());
    if let Some(length) = settings.model_max_length {
        object.add("model_max_length", &length);
    }
    let named = |(name, source): &(String, String)| {
        Object::default().with("name", name).with("template", source)
    };
    match &settings.chat_templates[..] {
        [] => object,
        [(name, source)] if name == "default" => object.with("chat_template", source),
        all => object.with("chat_template", &all.iter().map(named).collect::<Vec<_>>()),
    }
}

/// A whole tokenizer_config.json.
pub fn write_config(spec: &Spec) -> String {
    let mut config = write_settings(&spec.settings)
        .with("tokenizer_class", &"PreTrainedTokenizerFast")
        .with("clean_up_tokenization_spaces", &false);
    // A .model has no place for these.
    if let Model::SentencePiece(_) = spec.model {
        let mut added = Object::default();
        for token in &spec.added_tokens {
            added.add(
                &token.id.to_json(),
                &write_token(Object::default(), token, Dialect::Tokenizers),
            );
        }
        config = config.with("backend", &"sentencepiece").with("added_tokens_decoder", &added);
        if let Some(template) = &spec.template {
            let is_token = |slot| matches!(slot, Some(&Slot::Token { .. }));
            config.add("add_bos_token", &is_token(template.single.first()));
            config.add("add_eos_token", &is_token(template.single.last()));
        }
    }
    config.to_json()
}
