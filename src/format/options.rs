//! What a caller can say about the files that are opened.

use crate::setters::setters;
use crate::{Error, Result, error::bail};
use alloc::{string::String, vec::Vec};
use core::str::FromStr;

/// What a file leaves out. An option that does not apply to the file is refused.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Whether a WordPiece vocabulary lower-cases text. By default, as its folder says, or else
    /// whether its words are all lower case.
    pub lowercase: Option<bool>,
    /// The split pattern of a rank file, in tiktoken's dialect. An unknown rank file needs it.
    pub pattern: Option<String>,
    /// The special tokens of a rank file, with their ids, in place of any that are known for it.
    pub special_tokens: Option<Vec<(String, u32)>>,
    /// The model of a bare vocabulary.
    pub model: Option<BareModel>,
    /// A JSON object of keys of tokenizer_config.json, laid over the file's:
    /// `{"src_lang": "fra_Latn"}`.
    pub config: Option<String>,
}

impl ReadOptions {
    setters! {
        ; ?lowercase: bool,
        ?pattern: String,
        ?special_tokens: Vec<(String, u32)>,
        ?model: BareModel,
        ?config: String,
    }
}

/// How a vocabulary that does not say is to tokenize.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BareModel {
    /// BERT's pipeline.
    WordPiece,
    /// A token for each word.
    Word,
    /// A token for each character.
    Char,
    /// Byte-level BPE, which needs a merges.txt.
    Bpe,
}

impl FromStr for BareModel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match &*name.to_ascii_lowercase() {
            "wordpiece" => Self::WordPiece,
            "word" | "wordlevel" => Self::Word,
            "char" => Self::Char,
            "bpe" | "byte-bpe" => Self::Bpe,
            _ => bail!(
                InvalidArgument,
                option = "model",
                "a vocabulary's model must be \"wordpiece\", \"word\", \"char\" or \"bpe\""
            ),
        })
    }
}
