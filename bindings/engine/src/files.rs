//! Opening, copying, extending and saving tokenizers.

use crate::failure::Outcome;
use crate::host::regex_engine;
use crate::inbox::ranges;
use crate::state::{Handle, with_state, with_tokenizer};
use js_sys::{Array, Uint8Array};
use subword::format::{self, ReadOptions};
use subword::{Spec, Tokenizer, spec::AddedToken};
use wasm_bindgen::prelude::*;

fn compile(spec: Spec) -> Outcome<Handle> {
    let tokenizer = Tokenizer::with_regex(spec, regex_engine)?;
    Ok(with_state(|state| state.tokenizers.add(tokenizer)))
}

/// Opens the files in the inbox that end at `ends`, and releases it. Without `names` there is one.
#[wasm_bindgen]
pub fn open(
    ends: &[usize],
    names: Option<Vec<String>>,
    lowercase: Option<bool>,
    pattern: Option<String>,
    model: Option<String>,
    special_tokens: Option<Vec<String>>,
    special_ids: Vec<u32>,
) -> Outcome<Handle> {
    let special_tokens = special_tokens.map(|tokens| tokens.into_iter().zip(special_ids).collect());
    let options = ReadOptions { lowercase, pattern, special_tokens, model };
    let spec = with_state(|state| {
        // The files are dropped before the tables are built, which can then have their room.
        let inbox = std::mem::take(&mut state.scratch.inbox);
        let mut contents = ranges(ends).map(|range| inbox.bytes(range));
        match &names {
            None => format::read(contents.next().unwrap_or_default(), &options),
            Some(names) => {
                let files: Vec<_> = names.iter().map(String::as_str).zip(contents).collect();
                format::read_files(&files, &options)
            }
        }
    })?;
    compile(spec)
}

/// An independent copy.
#[wasm_bindgen(js_name = cloneTokenizer)]
pub fn clone_tokenizer(handle: Handle) -> Outcome<Handle> {
    compile(with_tokenizer(handle, |tokenizer| tokenizer.spec().clone()))
}

/// Adds tokens, each with five `traits` in the order of [`AddedToken`]'s fields, and gives the
/// number that were new. After a failure the tokenizer is as it was.
#[wasm_bindgen(js_name = addTokens)]
pub fn add_tokens(handle: Handle, contents: Vec<String>, traits: &[u8]) -> Outcome<usize> {
    let tokens = contents.into_iter().zip(traits.as_chunks::<5>().0).map(|(content, traits)| {
        let [special, normalized, single_word, lstrip, rstrip] = traits.map(|set| set != 0);
        AddedToken { id: 0, content, special, normalized, single_word, lstrip, rstrip }
    });
    with_tokenizer(handle, |tokenizer| {
        let mut spec = tokenizer.spec().clone();
        let added = spec.add_tokens(tokens.collect())?;
        *tokenizer = Tokenizer::with_regex(spec, regex_engine)?;
        Ok(added)
    })
}

/// The compact file.
#[wasm_bindgen(js_name = toBytes)]
pub fn to_bytes(handle: Handle) -> Outcome<Vec<u8>> {
    Ok(with_tokenizer(handle, |tokenizer| format::to_bytes(tokenizer.spec()))?)
}

/// The text of a tokenizer.json.
#[wasm_bindgen(js_name = toJson)]
pub fn to_json(handle: Handle) -> Outcome<String> {
    Ok(with_tokenizer(handle, |tokenizer| format::to_json(tokenizer.spec()))?)
}

/// The files of a model's folder.
#[wasm_bindgen(js_name = toFiles, unchecked_return_type = "[name: string, content: Uint8Array][]")]
pub fn to_files(handle: Handle) -> Outcome<Array> {
    let entries = Array::new();
    for (name, content) in with_tokenizer(handle, |tokenizer| format::to_files(tokenizer.spec()))? {
        entries.push(&Array::of2(&name.into(), &Uint8Array::from(&content[..])));
    }
    Ok(entries)
}
