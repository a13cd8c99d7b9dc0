//! The options of `train`, from a JavaScript object.

use js_sys::{Array, Reflect};
use subword::train::{AdaptOptions, Kind, Normalization, Options, Role, SentencePieceOptions};
use wasm_bindgen::JsValue;

pub struct Given<'a>(pub &'a JsValue);

impl Given<'_> {
    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_undefined()
    }

    /// Those of a tokenizer that is made from nothing.
    pub fn fresh(&self) -> Options {
        let role = |name: &str| Role {
            token: self.get(&format!("{name}Token")).as_string(),
            id: self.get(&format!("{name}Id")).as_f64().map(|id| id as i32),
        };
        let flag = |name, usual| self.get(name).as_bool().unwrap_or(usual);
        let usual = SentencePieceOptions::default();
        let sentencepiece = usual
            .byte_fallback(self.get("byteFallback").as_bool())
            .split_by_script(flag("splitByScript", usual.split_by_script))
            .split_digits(flag("splitDigits", usual.split_digits))
            .add_dummy_prefix(flag("addDummyPrefix", usual.add_dummy_prefix))
            .remove_extra_whitespaces(flag(
                "removeExtraWhitespaces",
                usual.remove_extra_whitespaces,
            ));
        let kind = kind(&self.get("model").as_string().unwrap_or_default());
        Options::new(kind, self.integer("vocabSize").unwrap_or_default())
            .unk(role("unk"))
            .bos(role("bos"))
            .eos(role("eos"))
            .pad(role("pad"))
            .special_tokens(self.strings("specialTokens"))
            .user_defined_symbols(self.strings("userDefinedSymbols"))
            .character_coverage(self.get("characterCoverage").as_f64())
            .max_piece_length(self.integer("maxPieceLength"))
            .normalization(match self.get("normalizationRules").as_string() {
                Some(rules) => Some(Normalization::Rules(rules)),
                None => self.get("normalization").as_string().map(|name| normalization(&name)),
            })
            .lowercase(self.get("lowercase").as_bool())
            .sentencepiece(sentencepiece)
    }

    /// Those that go with `like` and `extend`.
    pub fn adapted(&self) -> AdaptOptions {
        let mut options = AdaptOptions::new(self.integer("vocabSize").unwrap_or_default());
        options.special_tokens = self.strings("specialTokens");
        options.character_coverage = self.get("characterCoverage").as_f64();
        options.max_piece_length = self.integer("maxPieceLength");
        options
    }

    fn get(&self, name: &str) -> JsValue {
        Reflect::get(self.0, &name.into()).unwrap_or_default()
    }

    fn integer(&self, name: &str) -> Option<u32> {
        self.get(name).as_f64().map(|number| number as u32)
    }

    fn strings(&self, name: &str) -> Vec<String> {
        match self.get(name) {
            list if list.is_array() => {
                Array::from(&list).iter().filter_map(|s| s.as_string()).collect()
            }
            _ => Vec::new(),
        }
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
