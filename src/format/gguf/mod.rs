//! GGUF, the file of a llama.cpp model. Its tokenizer is in the metadata at its head.

mod metadata;
mod models;
mod pre_tokenizers;
mod tokens;

use super::{json::Quoted, templates};
use crate::{
    Result,
    error::{bail, error},
    limits::MAX_FILE_BYTES,
    spec::{Normalizer, PreTokenizer, Roles, Spec},
};
use alloc::{string::String, vec::Vec};
use metadata::{MAGIC, Metadata};
use pre_tokenizers::{ADDS_SEPARATOR, ADDS_START, FORCES_START};
use tokens::{GGML, Tokens};

/// A vocab.txt could start with the magic, but not with a version.
pub fn is_gguf(file: &[u8]) -> bool {
    file.starts_with(MAGIC) && file.get(5) == Some(&0)
}

/// No more of a GGUF file than its head can take, or any other file whole.
pub fn without_weights(file: &[u8]) -> &[u8] {
    file.get(..MAX_FILE_BYTES).filter(|_| is_gguf(file)).unwrap_or(file)
}

/// How many bytes of a GGUF file hold its tokenizer, or `None` if that is more than `head` has.
pub fn gguf_head_len(head: &[u8]) -> Result<Option<usize>> {
    Ok(Metadata::read(head)?.map(|metadata| metadata.len))
}

/// The ids of the start, end, unknown, separator, padding and mask tokens, by their keys.
const ROLES: [&str; 6] = [
    "bos_token_id",
    "eos_token_id",
    "unknown_token_id",
    "seperator_token_id",
    "padding_token_id",
    "mask_token_id",
];
const NONE: u32 = u32::MAX;

#[inline(never)]
pub fn read(head: &[u8]) -> Result<Spec> {
    let cut = || error!(InvalidFile, "this GGUF file ends inside its metadata: get more of it");
    let file = &Metadata::read(head)?.ok_or_else(cut)?;
    let model = file.text([GGML, "model"])?.unwrap_or("none");
    let mut ids = match model {
        "llama" => [1, 2, 0, NONE, NONE, NONE],
        "bert" => [101, NONE, 100, 102, 0, 103],
        "t5" => [NONE, 1, 2, NONE, 0, NONE],
        "gpt2" | "gemma4" | "whitespace" => [NONE; 6],
        "none" | "no_vocab" => bail!(
            InvalidFile,
            "this GGUF file has no tokenizer: open the language model's own, or the first of its parts"
        ),
        _ => bail!(Unsupported, "the GGUF tokenizer {} is not supported", Quoted(model)),
    };
    let tokens = Tokens::read(file)?;
    for (id, key) in ids.iter_mut().zip(ROLES) {
        *id = file.integer([GGML, key])?.filter(|&id| id < tokens.vocab.len()).unwrap_or(*id);
    }
    let [bos, eos, unk, sep, pad, mask] = ids.map(|id| (id < tokens.vocab.len()).then_some(id));

    let added_tokens = tokens.added(file)?;
    let (mut spec, flags) = match model {
        "llama" => (models::sentencepiece(file, tokens, unk)?, ADDS_START),
        "bert" => (models::wordpiece(file, &tokens, unk)?, 0),
        "t5" => (models::unigram(file, tokens, unk)?, 0),
        _ => {
            let name = if model == "gemma4" { Some(model) } else { file.text([GGML, "pre"])? };
            let row = models::pre_tokenizer(name.unwrap_or_default())?;
            (models::bpe(file, tokens.vocab, row, unk)?, row.flags)
        }
    };
    if model == "whitespace" {
        let lowercase = file.flag([GGML, "normalizer.lowercase"])?;
        let lowercase = lowercase.unwrap_or(file.text([GGML, "pre"])? != Some(model));
        spec.normalizers.extend(lowercase.then_some(Normalizer::Lowercase));
        spec.pre_tokenizers.insert(0, PreTokenizer::WhitespaceSplit);
    }

    let adds = |key, default: bool, id: Option<u32>| match file
        .flag([GGML, key])?
        .unwrap_or(default)
    {
        true => id.map(Some).ok_or_else(|| error!(InvalidFile, "{GGML}{key} needs a token's id")),
        false => Ok(None),
    };
    let start = adds("add_bos_token", flags & ADDS_START != 0, bos)?;
    let start = if flags & FORCES_START != 0 { bos } else { start };
    let end = adds("add_eos_token", model == "t5", eos).or_else(|error| match model {
        // BERT ends with its separator, whatever this key says.
        "bert" => Ok(None),
        _ => Err(error),
    })?;
    let has_separator = file.flag([GGML, "add_sep_token"])?.unwrap_or(flags & ADDS_SEPARATOR != 0);
    spec.template = match (start, end) {
        _ if model == "bert" => bos.zip(sep).map(|(cls, sep)| templates::bert(cls, sep)),
        (None, None) => None,
        (Some(start), Some(end)) if has_separator => Some(templates::roberta(start, end)),
        _ => Some(templates::each_text(start, end)),
    };

    let name = |id: Option<u32>| spec.vocab.get(id?).map(String::from);
    let cls = bos.filter(|_| model == "bert");
    let [bos, eos, unk, sep, pad, mask, cls] = [bos, eos, unk, sep, pad, mask, cls].map(name);
    spec.settings.roles = Roles { bos, eos, unk, pad, cls, sep, mask };
    spec.settings.chat_templates = chat_templates(file)?;
    let architecture = file.text(["general.", "architecture"])?.unwrap_or_default();
    // This only informs, so a value of another type is no reason to refuse the file.
    spec.settings.model_max_length =
        file.integer([architecture, ".context_length"]).unwrap_or(None);
    Ok(Spec { added_tokens, ..spec })
}

/// `tokenizer.chat_template` is the default one, and `tokenizer.chat_template.rag` a named one.
fn chat_templates(file: &Metadata) -> Result<Vec<(String, String)>> {
    const KEY: &str = "tokenizer.chat_template";
    let mut templates = Vec::new();
    for value in &file.values {
        let Some(ending) = str::from_utf8(value.key).ok().and_then(|key| key.strip_prefix(KEY))
        else {
            continue;
        };
        if let Some(name) =
            if ending.is_empty() { Some("default") } else { ending.strip_prefix('.') }
        {
            templates.push((name.into(), file.text([KEY, ending])?.unwrap_or_default().into()));
        }
    }
    Ok(templates)
}
