//! Writes a model's folder.

use super::{
    classes,
    config::{Config, Naming},
    files,
};
use crate::{
    ErrorKind, Result,
    format::{
        added::{in_id_order, write_token},
        annotated,
        json::{Field, Object, Reader, Source, ToJson, Verbatim},
        sentencepiece::{to_sentencepiece, to_vocab_tsv},
        settings::write_settings,
    },
    spec::{Model, Origin, Settings, Slot, Spec, Vocab, VocabIndex},
};
use alloc::{format, string::String, vec::Vec};

const GENERIC_CLASS: &str = "PreTrainedTokenizerFast";

/// The keys and values of an object, in which a key may be set again.
#[derive(Default)]
struct Keys(Vec<(String, String)>);

impl Keys {
    fn set(&mut self, key: &str, value: &dyn ToJson) {
        self.0.push((key.into(), value.to_json()));
    }

    /// Of the values for one key, the last is written.
    fn finish(&self) -> String {
        let mut names = Vocab::default();
        self.0.iter().for_each(|(key, _)| drop(names.push(key)));
        let (index, mut object) = (VocabIndex::new(&names), Object::default());
        for (place, (key, value)) in (0..).zip(&self.0) {
            if index.get(&names, key) == Some(place) {
                object.add(key, &Verbatim(value.clone()));
            }
        }
        object.to_json()
    }
}

/// What is stated, as [`Origin::config`] keeps it. The long values are the spec's to give again.
pub fn carried_keys(config: &Config) -> String {
    let mut keys = Keys::default();
    // In a saved folder there may be no config.json to name the class.
    if let Some(name) = config.class_name() {
        keys.set("tokenizer_class", &name);
    } else if let Some(class) = config.followed_class().filter(|_| config.naming == Naming::None) {
        let name = class.name_for(config.model_type().unwrap_or_default());
        keys.set("tokenizer_class", &format!("{name}Tokenizer"));
    }
    for layer in &config.layers()[1..] {
        for (key, value) in layer.members().unwrap_or_default() {
            match key {
                "chat_template" | "tokenizer_class" => {}
                "added_tokens_decoder" => keys.set(key, &Object::default()),
                // tokenizer_config.json has no tokens in the map's form. The added tokens keep the flags.
                _ if layer.source() == Source::File(files::SPECIAL_TOKENS_MAP) => {
                    keys.set(key, &spellings(&value));
                }
                _ => keys.set(key, &value),
            }
        }
    }
    if keys.0.is_empty() { String::new() } else { keys.finish() }
}

/// `value`, with each token that is an object reduced to its spelling.
fn spellings(value: &Field) -> Verbatim {
    Verbatim(match (value.get("content"), value.items()) {
        (content, _) if content.is_stated() => content.to_json(),
        (_, Ok(items)) if !value.is_null() => {
            items.iter().map(spellings).collect::<Vec<_>>().to_json()
        }
        _ => value.to_json(),
    })
}

fn template_path(name: &str) -> String {
    match name {
        "default" => files::CHAT_TEMPLATE.into(),
        _ => format!("{}/{name}.jinja", files::TEMPLATES_FOLDER),
    }
}

/// Has the chat templates saved as files too, where transformers' processors look for them.
pub fn remember_template_files(settings: &mut Settings) {
    for (name, source) in &settings.chat_templates {
        settings.origin.files.push((template_path(name), source.clone().into_bytes()));
    }
}

/// The name and content of each file of a folder that Python's transformers opens, and that
/// [`read_files`](crate::format::read_files) opens with the same behaviour.
pub fn to_files(spec: &Spec) -> Result<Vec<(String, Vec<u8>)>> {
    let settings = &spec.settings;
    let (templates, mut others): (Vec<_>, Vec<_>) =
        settings.origin.files.iter().cloned().partition(|(path, _)| path.ends_with(".jinja"));
    let has_sources = !others.is_empty();
    if !has_sources && let Ok(model) = to_sentencepiece(spec) {
        others.push((files::TOKENIZER_MODEL.into(), model));
        others.push(("tokenizer.vocab".into(), to_vocab_tsv(spec).into_bytes()));
    }
    let mut files = Vec::new();
    files.push((files::TOKENIZER_CONFIG.into(), write_config(spec, has_sources)?.into_bytes()));

    // tokenizer_config.json has the say on the rest.
    let noted =
        Settings { chat_templates: Vec::new(), origin: Origin::default(), ..settings.clone() };
    match annotated::write(spec, &noted) {
        // The model's own file holds what tokenizer.json cannot.
        Err(error) if !others.is_empty() && error.kind() == ErrorKind::Unsupported => {}
        json => files.push((files::TOKENIZER_JSON.into(), json?.into_bytes())),
    }
    files.append(&mut others);
    let current =
        settings.chat_templates.iter().map(|(name, it)| (template_path(name), it.as_bytes()));
    if current.eq(templates.iter().map(|(path, source)| (path.clone(), &source[..]))) {
        files.extend(templates);
    }
    Ok(files)
}

/// A whole tokenizer_config.json: the keys that were read, and the spec's over them.
fn write_config(spec: &Spec, has_sources: bool) -> Result<String> {
    let carried =
        if spec.settings.origin.config.is_empty() { "{}" } else { &spec.settings.origin.config };
    let carried = Reader::parse_object(carried.as_bytes())?;
    let (carried, mut keys) = (Field::new(&carried), Keys::default());
    for (key, value) in carried.members()? {
        keys.set(key, &value);
    }
    write_settings(&spec.settings, &mut |key, value| {
        // A token that is spelled out with its flags stays so.
        let stated = carried.get(key);
        if !stated.get("__type").is_stated() || stated.get("content").to_json() != value.to_json() {
            keys.set(key, value);
        }
    });

    // A class that passes over tokenizer.json is of no use to Python without its own files.
    let is_native = matches!(spec.model, Model::SentencePiece(_));
    let name = carried.get("tokenizer_class").as_text().filter(|name| {
        let needs_sources = classes::named(name).is_some_and(|class| class.recipe.ignores_json());
        has_sources || !(is_native && needs_sources)
    });
    if name.is_none() {
        keys.set("tokenizer_class", &GENERIC_CLASS);
        keys.set(
            "clean_up_tokenization_spaces",
            &carried.get("clean_up_tokenization_spaces").flag_or(false)?,
        );
    }
    if name.is_some() || is_native || carried.get("added_tokens_decoder").is_stated() {
        let mut added = Object::default();
        for token in in_id_order(&spec.added_tokens)? {
            added.add(&token.id.to_json(), &write_token(Object::default(), token, true));
        }
        keys.set("added_tokens_decoder", &added);
    }
    // A .model has no place for a template.
    if let Some(template) = spec.template.as_ref().filter(|_| is_native && name.is_none()) {
        let is_token = |slot| matches!(slot, Some(&Slot::Token { .. }));
        keys.set("add_bos_token", &is_token(template.single.first()));
        keys.set("add_eos_token", &is_token(template.single.last()));
    }
    Ok(keys.finish())
}
