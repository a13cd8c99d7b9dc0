//! Every file format, on tiny files that scripts/record/formats.py made with their references.

mod classes;
mod damage;
mod folders;
mod references;
mod saving;
mod spellings;

use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
};
use subword::{
    ErrorKind, Result, Spec, TextOptions, Tokenizer, Tokens,
    format::{self, ReadOptions},
    spec::Slot,
};

type Files = Vec<(String, Vec<u8>)>;

fn tests_path(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", path].iter().collect()
}

fn recorded() -> Value {
    serde_json::from_str(include_str!("../recorded/formats.json")).unwrap()
}

/// The name of each folder of fixtures, and what its reference gave.
fn cases() -> serde_json::Map<String, Value> {
    recorded()["cases"].as_object().unwrap().clone()
}

fn file(path: &str) -> Vec<u8> {
    fs::read(tests_path("fixtures/formats").join(path)).unwrap()
}

fn json(path: &str) -> Value {
    serde_json::from_slice(&file(path)).unwrap()
}

fn files(case: &str) -> Files {
    files_in(&tests_path("fixtures/formats").join(case))
}

fn files_in(folder: &Path) -> Files {
    let names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Files =
        names.map(|name| (name.clone(), fs::read(folder.join(name)).unwrap())).collect();
    files.sort();
    files
}

fn options(case: &str) -> ReadOptions {
    let options = &recorded()["cases"][case]["options"];
    let token = |(token, id): (&String, &Value)| (token.clone(), id.as_u64().unwrap() as u32);
    with(|all| {
        all.pattern = options["pattern"].as_str().map(String::from);
        all.special_tokens =
            options["specialTokens"].as_object().map(|all| all.iter().map(token).collect());
    })
}

/// The default options, as `change` leaves them.
fn with(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

/// Writes `files` to a new folder in the target directory.
fn keep_written(group: &str, case: &str, files: &Files) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(group).join(case);
    let _ = fs::remove_dir_all(&folder);
    for (name, file) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), file).unwrap();
    }
    folder
}

fn read(file: impl AsRef<[u8]>) -> Result<Spec> {
    format::read(file.as_ref(), &ReadOptions::default())
}

fn read_files(
    files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    options: &ReadOptions,
) -> Result<Spec> {
    let files: Vec<_> = files.iter().map(|(name, file)| (name.as_ref(), file.as_ref())).collect();
    format::read_files(&files, options)
}

fn open(case: &str) -> Spec {
    read_files(&files(case), &options(case)).unwrap()
}

/// The ids and type ids of one text or a pair, in the spec's template.
fn encode(spec: &Spec, texts: &[&str]) -> (Vec<u32>, Vec<u8>) {
    let tokenizer = Tokenizer::new(spec.clone()).unwrap();
    let plain: Vec<_> =
        (0..texts.len() as u8).map(|n| Slot::Text { sequence: n, type_id: n }).collect();
    let slots = spec
        .template
        .as_ref()
        .map_or(&plain, |t| if texts.len() == 1 { &t.single } else { &t.pair });
    let (mut tokens, mut type_ids) = (Tokens::default(), Vec::new());
    for &slot in slots {
        let (Slot::Text { type_id, .. } | Slot::Token { type_id, .. }) = slot;
        match slot {
            Slot::Token { id, .. } => tokens.ids.push(id),
            Slot::Text { sequence, .. } => {
                let text = texts[usize::from(sequence)];
                tokenizer.tokenize_into(text, &TextOptions::default(), &mut tokens).unwrap();
            }
        }
        type_ids.resize(tokens.ids.len(), type_id);
    }
    (tokens.ids, type_ids)
}

#[track_caller]
fn assert_ids(spec: &Spec, case: &str) {
    let recorded = recorded();
    let expected = recorded["cases"][case]["ids"].as_array().unwrap();
    for (text, ids) in recorded["texts"].as_array().unwrap().iter().zip(expected) {
        assert_eq!(&Value::from(encode(spec, &[text.as_str().unwrap()]).0), ids, "{case}: {text}");
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("accepted, instead of: {words}"));
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.kind(), kind, "{error}");
}

fn roles(spec: &Spec) -> Value {
    let roles = &spec.settings.roles;
    serde_json::json!([
        roles.bos, roles.eos, roles.unk, roles.pad, roles.cls, roles.sep, roles.mask
    ])
}

/// The spec's tokenizer.json, without the note that only we read.
fn as_python_sees(spec: &Spec) -> Value {
    let mut file: Value = serde_json::from_str(&format::to_json(spec).unwrap()).unwrap();
    file["model"].as_object_mut().unwrap().remove("subword");
    file
}

/// Drops the copies of files that are kept for saving a folder.
fn without_sources(mut spec: Spec) -> Spec {
    spec.settings.origin.files.clear();
    spec
}
