//! The template of a class.
//!
//! A row of the table spells it as in `cls A sep|cls A sep B:1 sep:1`: for one text and for two.
//! `A` and `B` are the texts, and `:1` is a type id. A word is a role, a token's spelling, or one of:
//!
//! | Word | Stands for |
//! |---|---|
//! | `bos?`, `eos?` | The role, if `add_bos_token` or `add_eos_token` asks for it |
//! | `bos!` | The role, unless `add_bos_token` is false |
//! | `lang`, `target`, `speech` | The token of `src_lang`, of `tgt_lang`, and of Speech2Text's `tgt_lang` |
//! | `task` | Whisper's start, language, task and whether there are timestamps |

use super::{
    class::{Extras, Recipe},
    classes::{AS_ASKED, BERT, LANGUAGE_FIRST, LANGUAGE_LAST, ROBERTA},
    config::Config,
    languages::WHISPER_NAMES,
};
use crate::{
    Result,
    error::{bail, error},
    format::json::{Field, Quoted},
    spec::{Model, Slot, Spec, Template, TrimOffsets},
};
use alloc::{format, string::String, vec, vec::Vec};

/// Gives a tokenizer that was built around a vocabulary the template of its class.
pub fn build(config: &Config, spec: &mut Spec) -> Result<()> {
    let is_word_piece = matches!(spec.model, Model::WordPiece(_));
    let template =
        config.class.map_or(if is_word_piece { BERT } else { AS_ASKED }, |it| it.template);
    spec.template = match fill(template, config, spec)? {
        None if !config.is_followed => fill(AS_ASKED, config, spec)?,
        template => template,
    };
    // RoBERTa's post-processor also leaves spaces out of spans.
    if template == ROBERTA
        && !config.recipe().is_some_and(Recipe::reads_sentencepiece)
        && config.flag("trim_offsets")?.unwrap_or(true)
    {
        let add_prefix_space = config.flag("add_prefix_space")?.unwrap_or(false);
        spec.trim_offsets = Some(TrimOffsets { add_prefix_space });
    }
    check_language_is_used(config)
}

/// Replaces the template of a tokenizer.json, where transformers does.
pub fn amend(config: &Config, spec: &mut Spec) -> Result<()> {
    let template = config.followed_class().map_or(AS_ASKED, |class| class.template);
    let is_stated = |key: &&str| !config.get(key).is_null();
    let ends = ["add_bos_token", "add_eos_token"];
    let is_replaced = template.contains("lang")
        || template.contains("target")
        || template.contains("task")
            && ["language", "task", "predict_timestamps"].iter().any(is_stated);
    if is_replaced {
        // A converted file may lack the language that the class assumes.
        spec.template = match fill(template, config, spec) {
            Err(error) if error.file().is_none() && error.option().is_none() => return Ok(()),
            filled => filled?,
        };
    } else if ends.iter().any(|key| config.is_given(key)) && template.contains("eos?") {
        // What the caller leaves unsaid stays as the file has it.
        let single = spec.template.as_ref().map_or(&[][..], |template| &template.single);
        let mut template = String::from(AS_ASKED);
        for (key, word, slot) in
            [(ends[0], "bos?", single.first()), (ends[1], "eos?", single.last())]
        {
            if !config.is_given(key) {
                let is_there = matches!(slot, Some(Slot::Token { .. }));
                template = template.replace(word, if is_there { &word[..3] } else { "" });
            }
        }
        spec.template = fill(&template, config, spec)?;
    } else if config.followed_class().is_some_and(|class| class.recipe == Recipe::NeoX)
        && config.flag(ends[0])? != Some(true)
        && config.flag(ends[1])? != Some(true)
    {
        spec.template = spec.template.take().filter(|template| template.single.len() == 1);
    }
    check_language_is_used(config)
}

/// Refuses a language from the caller that no class would put in the template.
fn check_language_is_used(config: &Config) -> Result<()> {
    let has_none = config.followed_class().is_none();
    match ["src_lang", "language", "task"].into_iter().find(|key| config.is_given(key) && has_none)
    {
        Some(key) => bail!(
            InvalidArgument,
            option = "config",
            "{key} means nothing without a class that has it: give tokenizer_class too"
        ),
        None => Ok(()),
    }
}

/// The template, or `None` if it adds no token or needs a role that is not filled.
fn fill(mut template: &str, config: &Config, spec: &Spec) -> Result<Option<Template>> {
    if config.own_flag("legacy_behaviour")? == Some(true) {
        template = LANGUAGE_LAST;
    } else if template.contains("target") && config.is_given("src_lang") {
        template = LANGUAGE_FIRST;
    }
    let mut rows = Vec::new();
    for row in template.split('|') {
        let mut slots = Vec::new();
        for word in row.split(' ') {
            let (word, type_id) = word.split_once(':').unwrap_or((word, "0"));
            let type_id = type_id.parse().unwrap_or_default();
            match word {
                "" => {}
                "A" | "B" => slots.push(Slot::Text { sequence: u8::from(word == "B"), type_id }),
                _ => {
                    let Some(ids) = ids_of(word, config, spec)? else { return Ok(None) };
                    slots.extend(ids.into_iter().map(|id| Slot::Token { id, type_id }));
                }
            }
        }
        rows.push(slots);
    }
    let (pair, single) = (rows.pop().unwrap_or_default(), rows.pop().unwrap_or_default());
    Ok((single.len() > 1).then_some(Template { single, pair }))
}

fn id_of(spec: &Spec, token: &str) -> Option<u32> {
    let added = spec.added_tokens.iter().find(|added| added.content == token);
    added.map(|added| added.id).or_else(|| spec.vocab.find(token))
}

fn ids_of(word: &str, config: &Config, spec: &Spec) -> Result<Option<Vec<u32>>> {
    let roles = &spec.settings.roles;
    let role = |role: &Option<_>| role.as_deref().and_then(|role: &str| id_of(spec, role));
    let asked = |key, default, role: Option<u32>| -> Result<_> {
        let is_asked = config.flag(key)?.unwrap_or(default);
        Ok(Some(role.filter(|_| is_asked).into_iter().collect()))
    };
    let language = |key, [before, after]: [&str; 2], default: Option<&str>| -> Result<_> {
        let field = config.get(key);
        let Some(code) = field.optional(Field::text)?.or(default) else { return Ok(Some(vec![])) };
        let id = id_of(spec, &format!("{before}{code}{after}"));
        let is_special = |id: &u32| spec.added_tokens.iter().any(|it| it.id == *id && it.special);
        let id = id.or(id_of(spec, code).filter(|id| code.contains('_') || is_special(id)));
        id.map(|id| Some(vec![id])).ok_or_else(|| no_such_language(&field, key, code))
    };
    let id = match word {
        "bos?" | "bos!" => return asked("add_bos_token", word == "bos!", role(&roles.bos)),
        "eos?" => return asked("add_eos_token", false, role(&roles.eos)),
        "lang" => {
            let is_multi = config.get("language_codes").as_text() == Some("multi")
                && config.class.is_some_and(|class| class.extras == Extras::PlBart);
            return language("src_lang", ["__"; 2], is_multi.then_some("en_XX"));
        }
        "target" => return language("tgt_lang", ["__"; 2], None),
        "speech" if config.get("lang_codes").is_null() => return Ok(Some(vec![])),
        "speech" => return language("tgt_lang", ["<lang:", ">"], Some("pt")),
        "task" => return whisper_start(config, spec),
        "bos" => role(&roles.bos),
        "eos" => role(&roles.eos),
        "cls" => role(&roles.cls),
        "sep" => role(&roles.sep),
        _ => id_of(spec, word).or(role(&roles.unk)),
    };
    Ok(id.map(|id| vec![id]))
}

#[cold]
fn no_such_language(field: &Field, key: &str, code: &str) -> crate::Error {
    field.blame(error!(Unsupported, "{key} is {}, which this model has no token for", Quoted(code)))
}

fn whisper_start(config: &Config, spec: &Spec) -> Result<Option<Vec<u32>>> {
    let id = |name: &str| id_of(spec, &format!("<|{name}|>"));
    let Some(start) = id("startoftranscript") else { return Ok(None) };
    let mut ids = vec![start];
    for key in ["language", "task"] {
        let field = config.get(key);
        let Some(stated) = field.optional(Field::text)? else { continue };
        let name = stated.to_ascii_lowercase().replace(' ', "_");
        let mut languages = WHISPER_NAMES.split(' ').filter_map(|pair| pair.split_once(':'));
        let code = match key {
            "task" => ["transcribe", "translate"].into_iter().find(|&task| task == name),
            _ => languages.find(|&(full, code)| full == name || code == name).map(|pair| pair.1),
        };
        ids.push(code.and_then(id).ok_or_else(|| no_such_language(&field, key, stated))?);
    }
    if config.flag("predict_timestamps")? != Some(true) {
        ids.extend(id("notimestamps"));
    }
    Ok(Some(ids))
}
