//! What there is to know of one of transformers' tokenizer classes.

/// How a class builds a pipeline around a vocabulary.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipe {
    /// BERT's, from vocab.txt.
    WordPiece,
    /// A token for each amino acid, from vocab.txt.
    Protein,
    /// GPT-2's, from vocab.json and merges.txt.
    ByteLevel,
    /// GPT-2's, after composing characters.
    NeoX,
    /// Byte-level BPE that splits by this pattern, after composing characters.
    Qwen(&'static str),
    /// Byte-level BPE of lower-cased words, whose ends are marked.
    Clip,
    /// BPE of BERT's words, whose ends are marked.
    WordEnds,
    /// A token for each letter, from vocab.json, decoded as CTC.
    Speech,
    /// A token for each byte. There is no file.
    Bytes,
    /// A SentencePiece model converted to the components of tokenizers.
    Converted(Spaces),
    /// Likewise, with byte fallback, and all spaces kept.
    Llama,
    /// Llama's, with no space before the text.
    Gemma,
    /// A SentencePiece model that sentencepiece itself runs.
    Pieces,
    /// Likewise, on lower-cased text without punctuation.
    Siglip,
    /// Likewise, on text without control characters.
    GptSw3,
    /// The class has no other file than a tokenizer.json.
    JsonOnly,
    /// Likewise, and it decodes as CTC.
    JsonCtc,
    /// It runs code that we lack, such as a word segmenter, whatever the files are.
    Python,
}

/// What a converted SentencePiece model does with runs of spaces.
#[derive(Clone, Copy, PartialEq)]
pub enum Spaces {
    /// Any whitespace only parts words.
    Split,
    /// A run becomes one.
    Squeeze,
    /// Likewise, but before the character map, which may make further spaces.
    SqueezeFirst,
    /// A run becomes one, and none stays at the end.
    Trim,
}

impl Recipe {
    pub fn reads_sentencepiece(self) -> bool {
        use Recipe::*;
        matches!(self, Converted(_) | Llama | Gemma | Pieces | Siglip | GptSw3)
    }

    /// Whether transformers passes over a tokenizer.json, for the files of the class itself.
    pub fn ignores_json(self) -> bool {
        use Recipe::*;
        matches!(self, Protein | Speech | Bytes | Pieces | Siglip | GptSw3)
    }
}

/// The special tokens that a class has beside its roles, unless the files list others.
#[derive(Clone, Copy, PartialEq)]
pub enum Extras {
    /// These, with spaces between.
    Listed(&'static str),
    /// The first so many of mBART's languages.
    MBart(usize),
    /// As many as `extra_ids` says of `<extra_id_0>` and so on.
    Sentinels,
    /// Two masks and unused tokens, as many as `offset` says.
    Pegasus,
    /// The languages that `language_codes` names.
    M2M100,
    /// Likewise.
    PlBart,
}

/// A row of the table of classes.
pub struct Class {
    /// Class names without `Tokenizer`, which start with a capital, and further model types.
    pub names: &'static str,
    pub recipe: Recipe,
    /// The start, end, unknown, separator, padding, class and mask token. `-` is none, `_` at an end
    /// takes in the spaces there, and a last `?` asks that the vocabulary has the token.
    pub roles: &'static str,
    /// For one text and, after `|`, for two: see [`template`](super::template).
    pub template: &'static str,
    /// The files that hold its vocabulary, where they are not the usual ones. `?` marks one that
    /// only Python needs.
    pub files: &'static str,
    /// The order of its ids: tokens, `3..` for the model's pieces from the fourth on, `bytes`,
    /// `vocab.json` and `extras`.
    pub ids: &'static str,
    pub extras: Extras,
    /// Keys of tokenizer_config.json that it assumes, as a JSON object.
    pub defaults: &'static str,
}

impl Class {
    pub const fn new(
        names: &'static str,
        recipe: Recipe,
        roles: &'static str,
        template: &'static str,
    ) -> Self {
        let (files, ids, extras, defaults) = ("", "0..", Extras::Listed(""), "{}");
        Self { names, recipe, roles, template, files, ids, extras, defaults }
    }

    pub const fn files(self, files: &'static str) -> Self {
        Self { files, ..self }
    }

    pub const fn ids(self, ids: &'static str) -> Self {
        Self { ids, ..self }
    }

    pub const fn extras(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    pub const fn defaults(self, defaults: &'static str) -> Self {
        Self { defaults, ..self }
    }

    /// Whether the pieces of its model keep their own ids.
    pub fn keeps_ids(&self) -> bool {
        self.ids.starts_with("0..")
    }

    /// Its own spelling of `name`, whatever the letter case, `-` and `_`.
    pub fn spelling(&self, name: &str, is_class: bool) -> Option<&'static str> {
        let letters =
            name.bytes().filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase());
        let mut names = self.names.split(' ').filter(|own| !is_class || is_class_name(own));
        names.find(|own| own.bytes().map(|b| b.to_ascii_lowercase()).eq(letters.clone()))
    }

    /// The name of the class that opens `model_type`, without `Tokenizer`.
    pub fn name_for(&self, model_type: &str) -> &'static str {
        let named = self.spelling(model_type, false).filter(|name| is_class_name(name));
        named.or(self.names.split(' ').next()).unwrap_or_default()
    }
}

fn is_class_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
}
