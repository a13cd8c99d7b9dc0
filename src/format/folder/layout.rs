//! Which files of a folder make up its tokenizer. Opening, fetching and saving all ask here.

use super::{
    class::Recipe,
    config::{Config, Naming},
    files::{self, File, find, is_named},
};
use crate::{
    Result,
    error::bail,
    format::{json::Quoted, options::ReadOptions},
};
use alloc::{string::String, vec::Vec};

/// The files that add roles, limits, tokens and chat templates to a vocabulary. The first four
/// belong to the tokenizer alone.
const SETTINGS: [&str; 6] = [
    files::TOKENIZER_CONFIG,
    files::SPECIAL_TOKENS_MAP,
    files::ADDED_TOKENS,
    files::CHAT_TEMPLATE,
    files::PROCESSOR_TEMPLATE,
    files::MODEL_CONFIG,
];

/// The sets of files that can hold a vocabulary, the best first.
const VOCABULARIES: [&str; 17] = [
    files::TOKENIZER_JSON,
    "tekken.json",
    "vocab.json merges.txt",
    "vocab.txt",
    files::TOKENIZER_MODEL,
    "spiece.model",
    "sentencepiece.bpe.model",
    "spm.model",
    "tokenizer.model.v3",
    "encoder.json vocab.bpe",
    "encoder.json merges.txt",
    "vocab.json vocab.bpe",
    "source.spm vocab.json target.spm?",
    "*.model",
    "tokenizer.model.v*",
    "*.tiktoken",
    "vocab.json",
];

const EXPECTED: &str = "tokenizer.json, tekken.json, vocab.json with merges.txt, vocab.txt, or a \
    SentencePiece model such as tokenizer.model";

/// The sets of files to look for: those of the class go before the other bare ones.
fn candidates(config: &Config) -> Vec<&'static str> {
    let mut sets = VOCABULARIES.to_vec();
    match config.chosen_class() {
        Some(class) if class.recipe.ignores_json() => sets.insert(0, class.files),
        Some(class) if !class.files.is_empty() => sets.insert(1, class.files),
        Some(class) if class.recipe.reads_sentencepiece() => sets.insert(2, files::TOKENIZER_MODEL),
        _ => {}
    }
    sets
}

/// The names in a set, and whether each is needed.
fn members(set: &str) -> impl Iterator<Item = (&str, bool)> {
    set.split_terminator(' ').map(|name| (name.trim_end_matches('?'), !name.ends_with('?')))
}

/// The files that hold the vocabulary, the main one first. A class of bytes has none.
pub fn choose<'a>(files: &[File<'a>], config: &Config) -> Result<Vec<File<'a>>> {
    let is_there =
        |set: &&str| members(set).all(|(name, needed)| !needed || find(files, name).is_some());
    if let Some(set) = candidates(config).into_iter().find(is_there) {
        return Ok(members(set).filter_map(|(name, _)| find(files, name)).collect());
    }
    // One file of another name can only be the tokenizer.
    let mut others = files.iter().filter(|(path, _)| {
        let mut known = SETTINGS.iter().chain(&["*.jinja", "*.py", "merges.txt"]);
        !known.any(|name| is_named(path, name))
    });
    match (others.next(), others.next()) {
        (Some(&file), None) => Ok([file].into_iter().chain(find(files, "merges.txt")).collect()),
        (Some((name, _)), _) => bail!(
            InvalidFile,
            "no file has a tokenizer's name, such as tokenizer.json: rename {} or give it alone",
            Quoted(name)
        ),
        _ => bail!(InvalidFile, "the files hold no tokenizer: add {EXPECTED}"),
    }
}

/// Whether this is a folder of our first release, whose tokenizer.json is only there for Python,
/// beside the exact tokenizer.model.
pub fn has_exact_model(config: &Config) -> bool {
    config.naming == Naming::Generic && config.get("backend").as_text() == Some("sentencepiece")
}

/// The next step in gathering a folder's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Try to read these, in any order.
    Files(Vec<String>),
    /// List the folder, or give an empty listing if that cannot be done.
    Listing,
    /// What has been found is ready for [`read_files`](crate::format::read_files).
    Nothing,
    /// The folder has no tokenizer. This says in words what was looked for.
    NotFound(&'static str),
}

/// Says what to fetch next from a folder that may be costly or impossible to list, given the files
/// that were `found` so far and those that turned out to be `missing`.
///
/// Only the content of tokenizer_config.json and config.json is looked at.
pub fn wanted_files(
    found: &[(&str, &[u8])],
    missing: &[&str],
    listing: Option<&[&str]>,
    options: &ReadOptions,
) -> Wanted {
    let is_untried =
        |name: &&str| !missing.contains(name) && found.iter().all(|file| file.0 != *name);
    // What there is to ask for `pattern`, or `None` if only a listing can tell.
    let requests = |pattern: &'static str| -> Option<Vec<&str>> {
        if !pattern.contains('*') {
            return Some([pattern].into_iter().filter(is_untried).collect());
        }
        let matches =
            listing?.iter().copied().filter(|name| !name.contains('/') && is_named(name, pattern));
        Some(matches.take(1).filter(is_untried).collect())
    };
    let ask = |patterns: &mut dyn Iterator<Item = &'static str>| {
        let mut names = Vec::new();
        for pattern in patterns {
            let Some(more) = requests(pattern) else { return Some(Wanted::Listing) };
            names.extend(more.into_iter().map(String::from));
        }
        (!names.is_empty()).then_some(Wanted::Files(names))
    };
    if let Some(wanted) = ask(&mut [files::TOKENIZER_JSON].into_iter().chain(SETTINGS)) {
        return wanted;
    }

    // A damaged configuration is reported when the folder is opened.
    let configs = [files::TOKENIZER_CONFIG, files::MODEL_CONFIG].map(|name| find(found, name));
    let configs: Vec<_> = configs.into_iter().flatten().collect();
    let config = Config::read(&configs, options).unwrap_or_default();
    let mut sets = candidates(&config).into_iter();
    let set = loop {
        let Some(set) = sets.next() else {
            // Such a class is refused by name, which says more than that its file is missing.
            if config.chosen_class().is_some_and(|class| class.recipe == Recipe::Python) {
                return Wanted::Nothing;
            }
            return Wanted::NotFound(EXPECTED);
        };
        if let Some(wanted) = ask(&mut members(set).map(|(name, _)| name)) {
            return wanted;
        }
        if members(set).all(|(name, needed)| !needed || find(found, name).is_some()) {
            break set;
        }
    };

    let is_json = set == files::TOKENIZER_JSON;
    let more = [
        (files::TOKENIZER_MODEL, is_json && has_exact_model(&config)),
        (files::OWN_CODE, !is_json && config.naming == Naming::Unknown),
    ];
    if let Some(wanted) = ask(&mut more.into_iter().filter(|more| more.1).map(|more| more.0)) {
        return wanted;
    }
    if find(found, files::CHAT_TEMPLATE).is_none() {
        return Wanted::Nothing;
    }
    let Some(listing) = listing else { return Wanted::Listing };
    let named = listing.iter().copied().filter(|name| is_named_template(name));
    let named: Vec<_> = named.filter(is_untried).map(String::from).collect();
    if named.is_empty() { Wanted::Nothing } else { Wanted::Files(named) }
}

/// Whether this path, from the top of a folder, is that of a further chat template.
fn is_named_template(path: &str) -> bool {
    let name = path.strip_prefix(files::TEMPLATES_FOLDER).and_then(|rest| rest.strip_prefix('/'));
    name.is_some_and(|name| name.ends_with(".jinja") && !name.contains(['/', '\\']))
}

/// Which of a folder's `existing` files would override the `saved` ones, or add to them, when it
/// is opened again.
pub fn overriding_files<'a>(existing: &[&'a str], saved: &[&str]) -> Vec<&'a str> {
    let is_saved = |set: &&str| members(set).all(|(name, needed)| !needed || saved.contains(&name));
    let ahead = &VOCABULARIES[..VOCABULARIES.iter().position(is_saved).unwrap_or(0)];
    let overrides = |name: &str| {
        let mut ahead = ahead.iter().flat_map(|set| members(set));
        SETTINGS[..4].contains(&name) || is_named_template(name) || ahead.any(|it| it.0 == name)
    };
    existing.iter().copied().filter(|name| !saved.contains(name) && overrides(name)).collect()
}
