//! Each file format to a [`Spec`], and back.
//!
//! Opening has three steps: `detect` tells a file by its content, that format's reader makes a spec,
//! and `folder` completes it from the configuration files beside it, or from defaults.
//!
//! Functions that loop over a vocabulary are never inlined: V8 recompiles the whole of a hot wasm
//! function, and a large one costs it many megabytes.
//!
//! ```
//! use subword::format::{self, ReadOptions};
//!
//! let spec = format::read(b"[UNK]\nplay\n##ing\n", &ReadOptions::default())?;
//! assert_eq!(spec.vocab.get(2), Some("##ing"));
//! assert_eq!(format::read(&format::to_bytes(&spec)?, &ReadOptions::default())?, spec);
//! # Ok::<(), subword::Error>(())
//! ```

mod added;
mod detect;
mod folder;
mod json;
mod ranks;
mod regex_dialect;
mod saved;
mod sentencepiece;
mod templates;
mod tokenizer_json;
mod vocab_files;
mod vocabulary;

use crate::{Error, Result, Spec, error::bail};
use alloc::{string::String, vec::Vec};
use base64::engine::{GeneralPurpose, general_purpose};
use core::fmt;
use detect::Format;
use folder::Config;
use json::ToJson;

pub use folder::{read_files, to_files};
pub use saved::to_bytes;
pub use sentencepiece::{sentencepiece_spec, to_sentencepiece, to_vocab_tsv};
pub use tokenizer_json::to_json;

const BASE64: GeneralPurpose = general_purpose::STANDARD_PAD_INDIFFERENT;

/// What a file leaves out. An option that does not apply to the file is refused.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Whether a WordPiece vocabulary lower-cases text. By default, whether its words are all
    /// lower case.
    pub lowercase: Option<bool>,
    /// The split pattern of a rank file, in tiktoken's dialect. An unknown rank file needs it.
    pub pattern: Option<String>,
    /// The special tokens of a rank file, with their ids, in place of any that are known for it.
    pub special_tokens: Option<Vec<(String, u32)>>,
    /// The model of a bare `{token: id}` JSON: `wordpiece`, `word` or `char`.
    pub model: Option<String>,
}

/// Opens one file in any supported format, told apart by its content.
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Spec> {
    let config = Config::default();
    let (mut spec, format) = read_tokenizer(file, None, &config, options)?;
    config.complete(&mut spec, format)?;
    Ok(spec)
}

/// Reads the file that holds the vocabulary.
fn read_tokenizer(
    file: &[u8],
    merges: Option<&[u8]>,
    config: &Config,
    options: &ReadOptions,
) -> Result<(Spec, Format)> {
    let file = detect::content(file)?;
    let format = detect::format(file)?;
    options.check(format)?;
    let spec = match format {
        Format::Saved => saved::read(file),
        Format::TokenizerJson => tokenizer_json::read(file),
        Format::Ranks => ranks::read(file, options),
        Format::Tekken => ranks::read_tekken(file),
        Format::SentencePiece => sentencepiece::read(file),
        Format::VocabJson => vocab_files::read_json(file, merges, config, options),
        Format::VocabTxt => vocab_files::read_txt(file, config, options),
    };
    let mut spec = spec?;
    spec.vocab.shrink_to_fit();
    Ok((spec, format))
}

impl ReadOptions {
    fn check(&self, format: Format) -> Result<()> {
        let is_vocab = matches!(format, Format::VocabTxt | Format::VocabJson);
        let (name, file) = match self {
            Self { lowercase: Some(_), .. } if !is_vocab => ("lowercase", "a vocab.txt"),
            Self { model: Some(_), .. } if !is_vocab => ("model", "a {token: id} JSON"),
            _ if format == Format::Ranks => return Ok(()),
            Self { pattern: Some(_), .. } => ("pattern", "a rank file"),
            Self { special_tokens: Some(_), .. } => ("specialTokens", "a rank file"),
            _ => return Ok(()),
        };
        bail!(
            InvalidArgument,
            "the option {name} is only for {file}, which this is not: leave it out"
        )
    }
}

/// Text from a file, fit for a message: in quotes, short, and with no control characters.
#[derive(Clone, Copy)]
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = &self.0[..self.0.floor_char_boundary(60)];
        write!(f, "{}{}", shown.to_json(), if shown.len() < self.0.len() { "…" } else { "" })
    }
}

/// Says where an error arose.
trait Within {
    fn within(self, place: impl fmt::Display) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, place: impl fmt::Display) -> Self {
        self.map_err(|error| placed(error, &place))
    }
}

#[cold]
#[inline(never)]
fn placed(error: Error, place: &dyn fmt::Display) -> Error {
    Error::new(error.kind(), format_args!("{place}: {error}"))
}
