//! Opening, copying, extending and saving tokenizers.

use crate::call::with_tokenizer;
use crate::state::{State, with_state};
use crate::tokenizers::Handle;
use crate::{failure::Outcome, host::record, inbox::ranges, inspect::with_traits};
use js_sys::{Array, Uint8Array};
use subword::format::{self, ReadOptions, Wanted};
use subword::{Result, Spec, Tokenizer, reserve::check_room};
use wasm_bindgen::prelude::*;

/// Reading, compiling, copying and saving make too many allocations for each to ask for room, so
/// each step asks once, for a bound on all of them: this much, and so much for each token or byte.
const ROOM: usize = 1 << 20;
const ROOM_PER_FILE_BYTE: usize = 2;
const ROOM_PER_TOKEN: usize = 96;
const ROOM_PER_TOKEN_IN_JSON: usize = 400;

fn check_room_for(spec: &Spec) -> Result<()> {
    check_room(ROOM + ROOM_PER_TOKEN * spec.vocab_size() as usize)
}

fn compile(spec: Spec) -> Result<Tokenizer> {
    check_room_for(&spec)?;
    Tokenizer::new(spec)
}

fn keep(tokenizer: Tokenizer) -> Outcome<Handle> {
    with_state(|state| state.tokenizers.add(tokenizer))
}

/// Lends `body` the spec, to write it as JSON.
fn with_spec<T>(handle: Handle, body: impl FnOnce(&Spec) -> Result<T>) -> Outcome<T> {
    with_tokenizer(handle, |tokenizer| {
        check_room(ROOM + ROOM_PER_TOKEN_IN_JSON * tokenizer.spec().vocab_size() as usize)?;
        body(tokenizer.spec())
    })
}

/// Opens the files in the inbox that end at `ends`, and releases it. Without `names` there is one.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "each is an option of one call")]
pub fn open(
    ends: &[usize],
    names: Option<Vec<String>>,
    lowercase: Option<bool>,
    pattern: Option<String>,
    model: Option<String>,
    special_tokens: Option<Vec<String>>,
    special_ids: Vec<u32>,
    config: Option<String>,
) -> Outcome<Handle> {
    let mut options = ReadOptions::default();
    (options.lowercase, options.pattern, options.config) = (lowercase, pattern, config);
    options.special_tokens =
        special_tokens.map(|tokens| tokens.into_iter().zip(special_ids).collect());
    options.model = model.as_deref().map(str::parse).transpose()?;
    let spec = with_state(|state| {
        // The files are dropped before the tables are built, which can then have their room.
        let inbox = std::mem::take(&mut state.inbox);
        check_room(ROOM + ROOM_PER_FILE_BYTE * ends.last().unwrap_or(&0))?;
        let mut contents = ranges(ends).map(|range| inbox.bytes(range));
        match &names {
            None => format::read(contents.next().unwrap_or_default(), &options),
            Some(names) => {
                let files: Vec<_> = names.iter().map(String::as_str).zip(contents).collect();
                format::read_files(&files, &options)
            }
        }
    })?;
    keep(compile(spec)?)
}

fn as_strs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// Which files of a folder to read next, given those in the inbox that end at `ends`. None are
/// `wanted` when all are there, and that is absent if a `listing` is needed or there is no tokenizer.
#[wasm_bindgen(js_name = wantedFiles, unchecked_return_type = "{ wanted?: string[], expected?: string }")]
pub fn wanted_files(
    ends: &[usize],
    names: Vec<String>,
    missing: Vec<String>,
    listing: Option<Vec<String>>,
    config: Option<String>,
) -> Outcome<JsValue> {
    let mut options = ReadOptions::default();
    options.config = config;
    with_state(|state| {
        let inbox = std::mem::take(&mut state.inbox);
        let contents = ranges(ends).map(|range| inbox.bytes(range));
        let found: Vec<_> = as_strs(&names).into_iter().zip(contents).collect();
        let listing = listing.as_deref().map(as_strs);
        let (key, value) =
            match format::wanted_files(&found, &as_strs(&missing), listing.as_deref(), &options) {
                Wanted::Files(names) => {
                    ("wanted", names.iter().map(JsValue::from).collect::<Array>().into())
                }
                Wanted::Nothing => ("wanted", Array::new().into()),
                Wanted::Listing => ("wanted", JsValue::UNDEFINED),
                Wanted::NotFound(expected) => ("expected", expected.into()),
            };
        Ok(record(&[(key, value)]))
    })
}

/// For the start of a GGUF file in the inbox, the length of its head, if it is all there.
///
/// No more of a damaged file would help, so then it is all that there is.
#[wasm_bindgen(js_name = ggufHeadLength)]
pub fn gguf_head_length(ends: &[usize]) -> Outcome<Option<usize>> {
    let len = ends.first().copied().unwrap_or(0);
    with_state(|state| Ok(format::gguf_head_len(state.inbox.bytes(0..len)).unwrap_or(Some(len))))
}

/// Which of a folder's `existing` files would override the `saved` ones, or add to them.
#[wasm_bindgen(js_name = overridingFiles)]
pub fn overriding_files(existing: Vec<String>, saved: Vec<String>) -> Vec<String> {
    let names = format::overriding_files(&as_strs(&existing), &as_strs(&saved));
    names.into_iter().map(String::from).collect()
}

/// An independent copy.
#[wasm_bindgen(js_name = cloneTokenizer)]
pub fn clone_tokenizer(handle: Handle) -> Outcome<Handle> {
    keep(with_tokenizer(handle, |tokenizer| check_room(ROOM).map(|()| tokenizer.clone()))?)
}

/// Adds the tokens in the inbox that end at `ends`, each with its `Trait` bits, and gives the
/// number that were new. After a failure the tokenizer is as it was.
#[wasm_bindgen(js_name = addTokens)]
pub fn add_tokens(handle: Handle, ends: &[usize], traits: &[u8]) -> Outcome<usize> {
    with_state(|State { tokenizers, inbox, .. }| {
        let tokenizer = tokenizers.get(handle)?;
        check_room_for(tokenizer.spec())?;
        let mut spec = tokenizer.spec().clone();
        let contents = ROOM_PER_FILE_BYTE * ends.last().unwrap_or(&0);
        check_room(ends.len().saturating_mul(2 * ROOM_PER_TOKEN).saturating_add(contents))?;
        let tokens = ranges(ends).zip(traits);
        let tokens = tokens.map(|(range, &traits)| with_traits(inbox.text(range), traits));
        let added = spec.add_tokens(tokens.collect())?;
        *tokenizer = compile(spec)?;
        Ok(added)
    })
}

/// The compact file.
#[wasm_bindgen(js_name = toBytes)]
pub fn to_bytes(handle: Handle) -> Outcome<Vec<u8>> {
    with_tokenizer(handle, |tokenizer| {
        check_room_for(tokenizer.spec())?;
        format::to_bytes(tokenizer.spec())
    })
}

/// The text of a tokenizer.json.
#[wasm_bindgen(js_name = toJson)]
pub fn to_json(handle: Handle) -> Outcome<String> {
    with_spec(handle, format::to_json)
}

/// The files of a model's folder.
#[wasm_bindgen(js_name = toFiles, unchecked_return_type = "[name: string, content: Uint8Array][]")]
pub fn to_files(handle: Handle) -> Outcome<Array> {
    let entries = Array::new();
    for (name, content) in with_spec(handle, format::to_files)? {
        entries.push(&Array::of2(&name.into(), &Uint8Array::from(&content[..])));
    }
    Ok(entries)
}
