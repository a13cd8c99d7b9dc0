//! What a tokenizer knows.

use crate::call::{Call, with_call, with_tokenizer};
use crate::{choices::Side, failure::Outcome, host::record, tokenizers::Handle};
use js_sys::Array;
use subword::spec::{AddedToken, Roles};
use wasm_bindgen::prelude::*;

/// The bits that say how an added token is matched.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Trait {
    Special = 1,
    Normalized = 2,
    SingleWord = 4,
    Lstrip = 8,
    Rstrip = 16,
}

fn traits_of(token: &AddedToken) -> u8 {
    let bit = |has: bool, which: Trait| if has { which as u8 } else { 0 };
    bit(token.special, Trait::Special)
        | bit(token.normalized, Trait::Normalized)
        | bit(token.single_word, Trait::SingleWord)
        | bit(token.lstrip, Trait::Lstrip)
        | bit(token.rstrip, Trait::Rstrip)
}

/// A token that is yet to get its id.
pub fn with_traits(content: &str, traits: u8) -> AddedToken {
    let has = |which: Trait| traits & which as u8 != 0;
    AddedToken {
        id: 0,
        content: content.into(),
        special: has(Trait::Special),
        normalized: has(Trait::Normalized),
        single_word: has(Trait::SingleWord),
        lstrip: has(Trait::Lstrip),
        rstrip: has(Trait::Rstrip),
    }
}

/// A `Description`: see pkg-template/tokenizer/vocabulary.ts.
#[wasm_bindgen]
pub fn describe(handle: Handle) -> Outcome<JsValue> {
    with_tokenizer(handle, |tokenizer| {
        let (spec, settings) = (tokenizer.spec(), &tokenizer.spec().settings);
        let Roles { bos, eos, unk, pad, cls, sep, mask, .. } = &settings.roles;
        let (added, templates) = (Array::new(), Array::new());
        for token in &spec.added_tokens {
            let content = token.content.as_str().into();
            added.push(&Array::of3(&token.id.into(), &content, &traits_of(token).into()));
        }
        for (name, source) in &settings.chat_templates {
            templates.push(&Array::of2(&name.into(), &source.into()));
        }
        let roles = [
            ("bos", bos),
            ("eos", eos),
            ("unk", unk),
            ("pad", pad),
            ("cls", cls),
            ("sep", sep),
            ("mask", mask),
        ];
        Ok(record(&[
            ("size", spec.vocab_size().into()),
            ("roles", record(&roles.map(|(role, token)| (role, token.as_deref().into())))),
            ("modelMaxLength", settings.model_max_length.into()),
            ("paddingSide", Side::from(settings.padding_side).into()),
            ("truncationSide", Side::from(settings.truncation_side).into()),
            ("addedTokens", added.into()),
            ("chatTemplates", templates.into()),
        ]))
    })
}

/// The tokens that a config names beside the roles, such as `boi_token`: each name, then its token.
#[wasm_bindgen(js_name = namedTokens)]
pub fn named_tokens(handle: Handle) -> Outcome<Array> {
    with_tokenizer(handle, |tokenizer| {
        let all = Array::new();
        for (name, spelling) in &tokenizer.spec().settings.named_tokens {
            all.push(&name.into());
            all.push(&spelling.into());
        }
        Ok(all)
    })
}

/// The text in the inbox that ends at `end`, after the normalisers.
#[wasm_bindgen]
pub fn normalize(handle: Handle, end: usize) -> Outcome<String> {
    with_call(handle, 0, |Call { tokenizer, inbox, .. }| {
        Ok(tokenizer.normalize(inbox.text(0..end))?)
    })
}
