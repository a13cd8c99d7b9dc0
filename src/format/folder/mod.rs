//! A model's folder: which of its files is the tokenizer, and what the others add.

mod classes;
mod config;
mod settings;
mod tokens;

use super::{
    Quoted, ReadOptions, Within, detect, read_tokenizer, sentencepiece, to_json, to_sentencepiece,
    to_vocab_tsv,
};
use crate::{
    ErrorKind, Result,
    error::{bail, error},
    spec::{Model, Spec},
};
use alloc::{string::String, vec, vec::Vec};

pub use classes::Family;
pub use config::Config;
pub use settings::{read_settings, write_settings};

type File<'a> = (&'a str, &'a [u8]);

/// The last part of a path.
#[inline(never)]
fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file that has this name, or this ending if it starts with a dot.
#[inline(never)]
fn find<'a>(files: &[File<'a>], wanted: &str) -> Option<File<'a>> {
    files.iter().copied().find(|(path, _)| {
        let name = base_name(path).to_ascii_lowercase();
        name == wanted || (wanted.starts_with('.') && name.ends_with(wanted))
    })
}

/// Opens a model's files, given by name. Any that are not needed are ignored.
pub fn read_files(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Spec> {
    let config = Config::read(files)?;
    let merges = find(files, "merges.txt").or(find(files, "vocab.bpe")).map(|(_, file)| file);
    let (name, file) = choose_tokenizer(files, merges.is_some())?;
    // Each error starts with the name of its file, by which the loader finds the URL.
    let (mut spec, format) = match read_tokenizer(file, merges, &config, options) {
        Err(error) if error.message().starts_with("merges.txt") => return Err(error),
        read => read.within(name)?,
    };

    // Our own folders have a tokenizer.json for Python, and the exact model beside it.
    if config.settings().get("backend").as_text() == Some("sentencepiece")
        && format == detect::Format::TokenizerJson
        && let Some((name, file)) = find(files, "tokenizer.model")
    {
        let exact = detect::content(file).and_then(sentencepiece::read).within(name)?;
        spec = Spec { added_tokens: spec.added_tokens, template: spec.template, ..exact };
    }
    config.complete(&mut spec, format)?;
    Ok(spec)
}

fn choose_tokenizer<'a>(files: &[File<'a>], has_merges: bool) -> Result<File<'a>> {
    let paired: &[_] = if has_merges { &["vocab.json", "encoder.json"] } else { &[] };
    let rest = ["vocab.txt", "tokenizer.model", ".model", ".tiktoken", "vocab.json"];
    let mut names = ["tokenizer.json", "tekken.json"].iter().chain(paired).chain(&rest);
    if let Some(file) = names.find_map(|name| find(files, name)) {
        return Ok(file);
    }
    // One file of another name can only be the tokenizer.
    let is_other = |file: &&File| {
        let mut known = config::FILE_NAMES.iter().chain(&[".jinja", "merges.txt"]);
        known.all(|name| find(&[**file], name).is_none())
    };
    let mut others = files.iter().filter(is_other);
    match (others.next(), others.next()) {
        (Some(file), None) => Ok(*file),
        (Some((name, _)), _) => bail!(
            InvalidFile,
            "no file has a tokenizer's name, such as tokenizer.json: rename {} or give it alone",
            Quoted(name)
        ),
        _ => Err(error!(
            InvalidFile,
            "the files hold no tokenizer: add tokenizer.json, vocab.json with merges.txt, \
             vocab.txt, tokenizer.model or tekken.json"
        )),
    }
}

/// The name and content of each file of a folder that Python's transformers opens, and that
/// [`read_files`] opens with the same behaviour.
pub fn to_files(spec: &Spec) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let is_sentencepiece = matches!(spec.model, Model::SentencePiece(_));
    let mut files = vec![("tokenizer_config.json", settings::write_config(spec).into_bytes())];
    match to_json(spec).map(String::into_bytes) {
        // The .model holds what tokenizer.json cannot.
        Err(error) if is_sentencepiece && error.kind() == ErrorKind::Unsupported => {}
        json => files.push(("tokenizer.json", json?)),
    }
    if is_sentencepiece {
        files.push(("tokenizer.model", to_sentencepiece(spec)?));
        files.push(("tokenizer.vocab", to_vocab_tsv(spec).into_bytes()));
    }
    Ok(files)
}
