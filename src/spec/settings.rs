use alloc::{string::String, vec::Vec};

/// What a model's files say about using its tokenizer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Which tokens play which part.
    pub roles: Roles,
    /// Further tokens that chat templates know by name, as `("boi_token", "<start_of_image>")`.
    pub named_tokens: Vec<(String, String)>,
    /// A special token's spelling in the text is ordinary text, unless a call allows it.
    pub split_special_tokens: bool,
    /// The most tokens that the model takes.
    pub model_max_length: Option<u32>,
    /// Where padding goes, unless a call says.
    pub padding_side: Side,
    /// Where truncation cuts, unless a call says.
    pub truncation_side: Side,
    /// The padding stored in a tokenizer.json. It applies only when a call asks for padding.
    pub padding: Option<StoredPadding>,
    /// The truncation stored in a tokenizer.json. It applies only when a call asks for it.
    pub truncation: Option<StoredTruncation>,
    /// Jinja chat templates as `(name, source)`. A lone one is named `default`.
    pub chat_templates: Vec<(String, String)>,
    /// Skipping special tokens also skips Whisper's timestamps, and the prompt before a transcript.
    pub decodes_transcripts: bool,
    /// The type id of padding, where the model's class has one of its own.
    pub pad_type_id: Option<u8>,
    /// Code Llama's `<FILL_ME>`, around which transformers rearranges a text. Such a text is refused.
    pub fill_token: Option<String>,
    /// What the model's folder held besides. Reset it after changing the vocabulary.
    pub origin: Origin,
}

/// The part of a model's folder that only matters to other programs. Saving writes it back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The keys of tokenizer_config.json as a JSON object, or nothing.
    pub config: String,
    /// The name and content of each file that transformers opens in place of a tokenizer.json.
    pub files: Vec<(String, Vec<u8>)>,
}

/// The spellings of the tokens that play a part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roles {
    /// Starts a text.
    pub bos: Option<String>,
    /// Ends a text.
    pub eos: Option<String>,
    /// Stands for unknown text.
    pub unk: Option<String>,
    /// Fills a short row.
    pub pad: Option<String>,
    /// Stands for the whole input in a classifier.
    pub cls: Option<String>,
    /// Parts two texts.
    pub sep: Option<String>,
    /// Hides a token from a masked language model.
    pub mask: Option<String>,
}

/// An end of a row of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    /// The start.
    Left,
    /// The end.
    #[default]
    Right,
}

/// Which text of a pair gives up tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Truncation {
    /// The longer one.
    LongestFirst,
    /// The first.
    OnlyFirst,
    /// The second.
    OnlySecond,
}

/// The `padding` of a tokenizer.json.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredPadding {
    /// A fixed width, or `None` for that of the longest row.
    pub length: Option<u32>,
    /// The width is rounded up to a multiple of this.
    pub multiple_of: Option<u32>,
    /// Where the padding goes.
    pub side: Side,
    /// The token that pads.
    pub id: u32,
    /// Its spelling.
    pub token: String,
    /// Its type id.
    pub type_id: u8,
}

/// The `truncation` of a tokenizer.json.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredTruncation {
    /// The most tokens in a row.
    pub max_length: u32,
    /// Tokens that neighbouring windows share.
    pub stride: u32,
    /// Which text is cut.
    pub strategy: Truncation,
    /// Which end is cut.
    pub side: Side,
}
