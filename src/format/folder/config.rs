//! The configuration files beside a tokenizer.

use super::{
    File, base_name,
    classes::{Class, Family},
    find, read_settings, tokens,
};
use crate::{
    Result,
    error::bail,
    format::{
        Quoted, Within,
        added::read_token,
        detect::{self, Format},
        json::{Field, Reader, Value},
    },
    spec::{AddedToken, Spec},
};
use alloc::{string::String, vec::Vec};

pub const FILE_NAMES: [&str; 4] =
    ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "config.json"];

/// What the files say. One that is absent says nothing.
#[derive(Default)]
pub struct Config<'a> {
    /// In the order of [`FILE_NAMES`].
    trees: [Value<'a>; 4],
    /// The `.jinja` files, by the name of their template.
    chat_templates: Vec<(String, String)>,
}

impl<'a> Config<'a> {
    pub fn read(files: &[File<'a>]) -> Result<Self> {
        let mut config = Self::default();
        for (tree, name) in config.trees.iter_mut().zip(FILE_NAMES) {
            if let Some((_, file)) = find(files, name) {
                *tree = detect::content(file).and_then(Reader::parse_object).within(name)?;
            }
        }
        for (path, file) in files {
            let name = match base_name(path).strip_suffix(".jinja") {
                Some("chat_template") => "default",
                Some(name) if path.contains("additional_chat_templates") => name,
                _ => continue,
            };
            let source = detect::content(file).and_then(detect::text).within(path)?;
            config.chat_templates.push((name.into(), source.replace("\r\n", "\n")));
        }
        Ok(config)
    }

    pub fn settings(&self) -> Field<'_, 'static> {
        Field::new(&self.trees[0], "tokenizer_config.json: ")
    }

    pub fn added_tokens(&self) -> Field<'_, 'static> {
        Field::new(&self.trees[2], "added_tokens.json: ")
    }

    fn model(&self) -> Field<'_, 'static> {
        Field::new(&self.trees[3], "config.json: ")
    }

    /// The file that has the say on the special token `key`.
    pub fn source_of(&self, key: &str) -> Field<'_, 'static> {
        let (settings, map) =
            (self.settings(), Field::new(&self.trees[1], "special_tokens_map.json: "));
        // The map is the older file: it gives way only to a configuration that lists added tokens.
        let is_outdated = settings.get("added_tokens_decoder").is_stated();
        let (first, second) = if is_outdated { (settings, map) } else { (map, settings) };
        if first.get(key).is_stated() { first } else { second }
    }

    /// The special token that the files give for `key`, such as `pad_token`.
    pub fn stated_token(&self, key: &str) -> Result<Option<AddedToken>> {
        let token = self.source_of(key).get(key).optional(|field| read_token(field, true))?;
        Ok(token.filter(|token| !token.content.is_empty()))
    }

    fn class_name(&self) -> Option<&str> {
        [self.settings(), self.model()]
            .iter()
            .find_map(|file| file.get("tokenizer_class").as_text())
    }

    pub fn class(&self) -> Option<&'static Class> {
        let names = [self.class_name(), self.model().get("model_type").as_text()];
        names.into_iter().flatten().find_map(Class::named)
    }

    pub fn family(&self) -> Option<Family> {
        self.class().map(|class| class.family)
    }

    /// Adds what the files say, and the defaults for what they do not, to a tokenizer just read.
    pub fn complete(&self, spec: &mut Spec, format: Format) -> Result<()> {
        match format {
            Format::Saved => return Ok(()),
            Format::TokenizerJson => {}
            _ => self.refuse_custom_code(format)?,
        }
        tokens::complete(self, spec, format)?;
        read_settings(&self.settings(), &mut spec.settings)?;
        if !self.chat_templates.is_empty() {
            spec.settings.chat_templates = self.chat_templates.clone();
        }
        Ok(())
    }

    /// Some classes do in Python what their files do not say. A SentencePiece model or a rank file
    /// is whole without its class; a bare vocabulary is not.
    fn refuse_custom_code(&self, format: Format) -> Result<()> {
        let is_unknown =
            |name: &str| Class::named(name).is_none() && !name.starts_with("PreTrained");
        let is_bare = matches!(format, Format::VocabTxt | Format::VocabJson);
        if self.family() == Some(Family::Custom)
            || (is_bare && self.class_name().is_some_and(is_unknown))
        {
            let name = self.class_name().or(self.model().get("model_type").as_text());
            bail!(
                Unsupported,
                "{} tokenizes with Python code of its own, so its ids cannot be had from this \
                 vocabulary alone: add the model's tokenizer.json",
                Quoted(name.unwrap_or_default())
            );
        }
        Ok(())
    }
}
