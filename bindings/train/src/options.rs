//! The options of `train`, from a JavaScript object.

use js_sys::{Array, Reflect};
use subword::train::{Kind, Normalization, Options, Role, SentencePieceOptions};
use wasm_bindgen::JsValue;

pub fn read(object: &JsValue) -> Options {
    let get = |name: &str| Reflect::get(object, &name.into()).unwrap_or_default();
    let strings = |name| match get(name) {
        list if list.is_array() => {
            Array::from(&list).iter().filter_map(|s| s.as_string()).collect()
        }
        _ => Vec::new(),
    };
    let role = |name: &str| Role {
        token: get(&format!("{name}Token")).as_string(),
        id: get(&format!("{name}Id")).as_f64().map(|id| id as i32),
    };
    let flag = |name, usual| get(name).as_bool().unwrap_or(usual);
    let usual = SentencePieceOptions::default();
    Options {
        kind: kind(&get("model").as_string().unwrap_or_default()),
        vocab_size: get("vocabSize").as_f64().unwrap_or_default() as u32,
        unk: role("unk"),
        bos: role("bos"),
        eos: role("eos"),
        pad: role("pad"),
        special_tokens: strings("specialTokens"),
        user_defined_symbols: strings("userDefinedSymbols"),
        character_coverage: get("characterCoverage").as_f64(),
        max_piece_length: get("maxPieceLength").as_f64().map(|length| length as u32),
        normalization: match get("normalizationRules").as_string() {
            Some(rules) => Some(Normalization::Rules(rules)),
            None => get("normalization").as_string().map(|name| normalization(&name)),
        },
        lowercase: get("lowercase").as_bool(),
        sentencepiece: SentencePieceOptions {
            byte_fallback: get("byteFallback").as_bool(),
            split_by_script: flag("splitByScript", usual.split_by_script),
            split_digits: flag("splitDigits", usual.split_digits),
            add_dummy_prefix: flag("addDummyPrefix", usual.add_dummy_prefix),
            remove_extra_whitespaces: flag(
                "removeExtraWhitespaces",
                usual.remove_extra_whitespaces,
            ),
        },
    }
}

fn kind(name: &str) -> Kind {
    match name {
        "byte-bpe" => Kind::ByteBpe,
        "bpe" => Kind::Bpe,
        "wordpiece" => Kind::WordPiece,
        "word" => Kind::Word,
        "char" => Kind::Char,
        _ => Kind::Unigram,
    }
}

fn normalization(name: &str) -> Normalization {
    match name {
        "identity" => Normalization::Identity,
        "nfkc" => Normalization::Nfkc,
        _ => Normalization::NmtNfkc,
    }
}
