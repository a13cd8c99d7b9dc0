//! What a tokenizer knows, and what it makes of a text. Records cross as tuples, which the package
//! gives names, because derived serialisers would add much to the module's size.

use crate::failure::Outcome;
use crate::options::Flag;
use crate::state::{Handle, State, with_state, with_tokenizer};
use js_sys::{Array, Uint32Array};
use serde_wasm_bindgen::to_value;
use subword::spec::{AddedToken, Roles, Side};
use subword::{MergeStep, Span};
use wasm_bindgen::prelude::*;

const PLAIN_DATA: &str = "tuples of numbers and strings always serialise";

/// The id of a token, as the vocabulary spells it.
#[wasm_bindgen(js_name = tokenToId)]
pub fn token_to_id(handle: Handle, token: &str) -> Option<u32> {
    with_tokenizer(handle, |tokenizer| tokenizer.token_to_id(token))
}

/// The vocabulary's spelling of an id.
#[wasm_bindgen(js_name = idToToken, unchecked_return_type = "string | undefined")]
pub fn id_to_token(handle: Handle, id: u32) -> JsValue {
    with_tokenizer(handle, |tokenizer| tokenizer.id_to_token(id).into())
}

/// A `Description`: see pkg-template/tokenizer/vocabulary.ts.
#[wasm_bindgen]
pub fn describe(handle: Handle) -> JsValue {
    with_tokenizer(handle, |tokenizer| {
        let (spec, settings) = (tokenizer.spec(), &tokenizer.spec().settings);
        let Roles { bos, eos, unk, pad, cls, sep, mask } = &settings.roles;
        let added = spec.added_tokens.iter().map(|token| {
            let &AddedToken { id, special, normalized, single_word, lstrip, rstrip, .. } = token;
            (id, &token.content, [special, normalized, single_word, lstrip, rstrip])
        });
        to_value(&(
            spec.vocab_size(),
            [bos, eos, unk, pad, cls, sep, mask],
            settings.model_max_length,
            [settings.padding_side, settings.truncation_side]
                .map(|side| u32::from(side == Side::Right)),
            added.collect::<Vec<_>>(),
            &settings.chat_templates,
        ))
        .expect(PLAIN_DATA)
    })
}

/// The text in the inbox that ends at `end`, after the normalisers.
#[wasm_bindgen]
pub fn normalize(handle: Handle, end: usize) -> Outcome<String> {
    with_state(|State { tokenizers, scratch, .. }| {
        Ok(tokenizers.get(handle).normalize(scratch.inbox.text(0..end))?)
    })
}

/// The `Stages` of the text in the inbox that ends at `end`: see pkg-template/tokenizer/explain.ts.
#[wasm_bindgen]
pub fn explain(handle: Handle, flags: u32, end: usize) -> Outcome<JsValue> {
    with_state(|State { tokenizers, options, scratch, .. }| {
        let (text, options) = (scratch.inbox.text(0..end), options.for_text(flags));
        let tokenizer = tokenizers.get(handle);
        let explained = tokenizer.explain(text, &options, Flag::Template.is_in(flags))?;
        scratch.utf16.build(text);
        let units = |span: Span| span.map(|at| scratch.utf16.offset(at));
        let words: Vec<_> =
            explained.words.iter().map(|word| (&word.text, units(word.span))).collect();
        let tokens = explained.tokens.iter().map(|token| {
            let merges = token.merges.iter().map(|&MergeStep { merge, rank, index }| {
                [merge.left, merge.right, merge.result, rank, index]
            });
            let (spelling, merges) = (tokenizer.id_to_token(token.id), merges.collect::<Vec<_>>());
            (
                token.id,
                spelling,
                &token.bytes,
                units(token.span),
                token.word,
                token.kind as u32,
                merges,
            )
        });
        Ok(to_value(&(&explained.normalized, words, tokens.collect::<Vec<_>>())).expect(PLAIN_DATA))
    })
}

/// The `n` most probable spellings of the text in the inbox that ends at `end`.
#[wasm_bindgen(js_name = nBest, unchecked_return_type = "[ids: Uint32Array, score: number][]")]
pub fn n_best(handle: Handle, end: usize, n: usize) -> Outcome<Array> {
    with_state(|State { tokenizers, scratch, .. }| {
        let spellings = Array::new();
        for (ids, score) in tokenizers.get(handle).n_best(scratch.inbox.text(0..end), n)? {
            spellings.push(&Array::of2(&Uint32Array::from(&ids[..]), &score.into()));
        }
        Ok(spellings)
    })
}
