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
mod annotated;
mod content;
mod detect;
mod folder;
mod gguf;
pub(crate) mod json;
mod options;
mod ranks;
mod saved;
mod sentencepiece;
mod settings;
mod templates;
mod tokenizer_json;
mod vocabulary;
mod within;

pub use annotated::to_json;
#[cfg(feature = "std")]
pub use folder::read_path;
pub use folder::{Wanted, overriding_files, read, read_files, to_files, wanted_files};
pub use gguf::gguf_head_len;
pub use options::{BareModel, ReadOptions};
pub use saved::to_bytes;
pub use sentencepiece::{sentencepiece_spec, to_sentencepiece, to_vocab_tsv};
