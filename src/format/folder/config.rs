//! The configuration files beside a tokenizer, as one set of keys.

use super::{
    class::{Class, Recipe},
    classes,
    files::{self, File, find},
};
use crate::{
    Result,
    format::{
        content,
        json::{Field, Reader, Source, Value},
        options::ReadOptions,
        within::Within,
    },
};
use alloc::{string::String, vec, vec::Vec};

/// What a folder says of its class.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Naming {
    /// There is no `tokenizer_class`, so at most a `model_type`.
    #[default]
    None,
    /// It is in our table.
    Known,
    /// It is a base class, such as `PreTrainedTokenizerFast`.
    Generic,
    /// It is in the folder's own Python code.
    OwnCode,
    Unknown,
}

/// What the files and the caller say. A file that is absent says nothing.
#[derive(Default)]
pub struct Config<'a> {
    /// Objects of keys, each later one over the earlier.
    layers: Vec<(Source, Value<'a>)>,
    /// The keys that the class assumes, if it is followed.
    defaults: Value<'a>,
    added_tokens: Value<'a>,
    model: Value<'a>,
    processor_template: Value<'a>,
    /// The `.jinja` files, by the name of their template.
    pub chat_templates: Vec<(String, String)>,
    has_own_code: bool,
    pub naming: Naming,
    /// The class that is named, or else that of the model type.
    pub class: Option<&'static Class>,
    /// transformers would run that class. If not, it only suggests roles and a template.
    pub is_followed: bool,
}

impl<'a> Config<'a> {
    pub fn read(files: &[File<'a>], options: &'a ReadOptions) -> Result<Self> {
        let parse = |name| match find(files, name) {
            Some((_, file)) => content::content(file).and_then(Reader::parse_object).in_file(name),
            None => Ok(Value::Null),
        };
        let mut layers = Vec::new();
        for name in [files::TOKENIZER_CONFIG, files::SPECIAL_TOKENS_MAP] {
            layers.push((Source::File(name), parse(name)?));
        }
        // The map is the older file: it gives way only to a configuration that lists added tokens.
        if Field::new(&layers[0].1).get("added_tokens_decoder").is_stated() {
            layers.swap(0, 1);
        }
        layers.retain(|(_, tree)| !matches!(tree, Value::Null));
        if let Some(keys) = &options.config {
            let tree =
                Reader::parse_object(keys.as_bytes()).map_err(|e| e.about_option("config"))?;
            layers.push((Source::Option("config"), tree));
        }
        if let Some(lowercase) = options.lowercase {
            let keys = vec![("do_lower_case".into(), Value::Bool(lowercase))];
            layers.push((Source::Option("lowercase"), Value::Object(keys)));
        }
        let mut config = Self {
            layers,
            added_tokens: parse(files::ADDED_TOKENS)?,
            model: parse(files::MODEL_CONFIG)?,
            processor_template: parse(files::PROCESSOR_TEMPLATE)?,
            has_own_code: find(files, files::OWN_CODE).is_some(),
            ..Self::default()
        };
        for (path, file) in files {
            if let Some(name) = files::template_name(path) {
                let source = content::content(file).and_then(content::text).in_file(path)?;
                config.chat_templates.push((name.into(), source.replace("\r\n", "\n")));
            }
        }
        config.find_class();
        Ok(config)
    }

    /// Puts the keys that a saved tokenizer carries under the others.
    pub fn inherit(&mut self, keys: &'a str) -> Result<()> {
        self.layers.insert(0, (Source::Unnamed, Reader::parse_object(keys.as_bytes())?));
        self.find_class();
        Ok(())
    }

    fn find_class(&mut self) {
        let name = self.class_name();
        let named = name.and_then(classes::named);
        let maps = [self.get("auto_map"), Field::topmost(&[self.model()], "auto_map")];
        let has_code = |map: &Field| map.get("AutoTokenizer").is_stated() || map.at(0).is_stated();
        let naming = match name {
            None => Naming::None,
            Some(_) if named.is_some() => Naming::Known,
            Some(name) if classes::is_generic(name) => Naming::Generic,
            Some(_) if self.has_own_code || maps.iter().any(has_code) => Naming::OwnCode,
            Some(_) => Naming::Unknown,
        };
        self.class = named.or(self.model_type().and_then(classes::of_model_type));
        self.naming = naming;
    }

    /// The class that transformers would choose, if it is in our table.
    pub fn chosen_class(&self) -> Option<&'static Class> {
        self.class.filter(|_| matches!(self.naming, Naming::None | Naming::Known))
    }

    /// Takes on the defaults of the class.
    pub fn follow_class(&mut self) -> Result<()> {
        if let Some(class) = self.chosen_class() {
            self.defaults = Reader::parse_object(class.defaults.as_bytes())?;
            self.is_followed = true;
        }
        Ok(())
    }

    pub fn followed_class(&self) -> Option<&'static Class> {
        self.class.filter(|_| self.is_followed)
    }

    pub fn recipe(&self) -> Option<Recipe> {
        self.class.map(|class| class.recipe)
    }

    pub fn class_name(&self) -> Option<&str> {
        let in_model = || self.model().get("tokenizer_class").as_text();
        self.get("tokenizer_class").as_text().or_else(in_model)
    }

    pub fn model_type(&self) -> Option<&str> {
        self.model().get("model_type").as_text()
    }

    fn model(&self) -> Field<'_, 'static> {
        Field::of(Source::File(files::MODEL_CONFIG), &self.model)
    }

    pub fn added_tokens(&self) -> Field<'_, 'static> {
        Field::of(Source::File(files::ADDED_TOKENS), &self.added_tokens)
    }

    /// The template that a multimodal model keeps for its processor.
    pub fn processor_template(&self) -> Field<'_, 'static> {
        let file = Field::of(Source::File(files::PROCESSOR_TEMPLATE), &self.processor_template);
        Field::topmost(&[file], "chat_template")
    }

    /// The class's defaults, then what is stated.
    #[inline(never)]
    pub fn layers(&self) -> Vec<Field<'_, 'static>> {
        let stated = self.layers.iter().map(|(source, tree)| Field::of(*source, tree));
        [Field::new(&self.defaults)].into_iter().chain(stated).collect()
    }

    /// Whether a file of keys was read.
    pub fn has_files(&self) -> bool {
        self.layers.iter().any(|(source, _)| matches!(source, Source::File(_)))
    }

    /// Whether any keys are stated.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// The value of `key`, from whatever has the last word. Null leaves the class's default.
    #[inline(never)]
    pub fn get<'k>(&self, key: &'k str) -> Field<'_, 'k> {
        let layers = self.layers();
        let (stated, default) = (Field::topmost(&layers, key), Field::topmost(&layers[..1], key));
        if stated.is_null() && default.is_stated() { default } else { stated }
    }

    /// The flag `key`, unless it is absent or null.
    #[inline(never)]
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key).optional(Field::flag)
    }

    /// Whether the caller gives `key`.
    #[inline(never)]
    pub fn is_given(&self, key: &str) -> bool {
        matches!(self.get(key).source(), Source::Option(_))
    }

    /// The flag `key`, if it is one of the class's own, which are those that it has a default for.
    #[inline(never)]
    pub fn own_flag(&self, key: &str) -> Result<Option<bool>> {
        if Field::new(&self.defaults).get(key).is_stated() { self.flag(key) } else { Ok(None) }
    }
}
