//! What the files beside a tokenizer add to it.

use super::*;
use serde_json::json;
use subword::spec::{AddedToken, Side};

/// The folder of `case`, with some files added or replaced.
fn open_with(case: &str, more: &[(&str, &dyn ToString)]) -> Result<Spec> {
    let mut all: Files =
        more.iter().map(|(name, file)| (name.to_string(), file.to_string().into())).collect();
    all.extend(files(case));
    read_files(&all, &ReadOptions::default())
}

fn configured(case: &str, config: Value) -> Result<Spec> {
    open_with(case, &[("tokenizer_config.json", &config)])
}

#[test]
fn tokenizer_json_wins_where_the_class_has_no_say() {
    let config =
        json!({"tokenizer_class": "LlamaTokenizer", "add_eos_token": true, "do_lower_case": false});
    assert_ids(&configured("wordpiece", config).unwrap(), "wordpiece");
}

#[test]
fn the_model_type_stands_in_for_the_class() {
    let model = r#"{"model_type": "roberta", "limit": [0.0, Infinity]}"#;
    let spec = open_with("roberta", &[("tokenizer_config.json", &"{}"), ("config.json", &model)]);
    assert_eq!(spec.unwrap(), open("roberta"));
}

#[test]
fn the_vocabulary_stands_in_for_both() {
    for case in ["roberta", "mpnet", "clip"] {
        let mut named = open(case);
        named.settings.origin = Default::default();
        assert_eq!(configured(case, json!({})).unwrap(), named, "{case}");
    }
}

#[test]
fn a_null_role_gets_no_default() {
    let spec = configured("wordpiece", json!({"pad_token": null})).unwrap();
    assert_eq!(roles(&spec), json!([null, null, "[UNK]", null, "[CLS]", "[SEP]", null]));
}

#[test]
fn a_listed_token_with_a_role_is_special() {
    let spec =
        open_with("gpt2", &[("added_tokens.json", &json!({"<pad>": 310, "plain": 311}))]).unwrap();
    let listed: Vec<_> =
        spec.added_tokens[..2].iter().map(|token| (token.id, token.special)).collect();
    assert_eq!(listed, [(310, true), (311, false)]);
}

#[test]
fn limits_and_sides() {
    let settings = |config| configured("bpe", config).unwrap().settings;
    let stated = settings(json!({"model_max_length": 512, "padding_side": "left"}));
    assert_eq!(stated.model_max_length, Some(512));
    assert_eq!((stated.padding_side, stated.truncation_side), (Side::Left, Side::Right));
    assert_eq!(settings(json!({"model_max_length": 1e30})).model_max_length, None);
}

#[test]
fn chat_templates_are_found() {
    let names = |spec: Result<Spec>| json!(spec.unwrap().settings.chat_templates);
    let list = json!({"chat_template": [{"name": "default", "template": "a"}, {"name": "rag", "template": "b"}]});
    assert_eq!(names(configured("bpe", json!({"chat_template": "a"}))), json!([["default", "a"]]));
    assert_eq!(names(configured("bpe", list.clone())), json!([["default", "a"], ["rag", "b"]]));
    let spec = open_with(
        "bpe",
        &[
            ("tokenizer_config.json", &list),
            ("chat_template.jinja", &"\u{FEFF}c\r\n"),
            ("additional_chat_templates/tool_use.jinja", &"d"),
        ],
    );
    assert_eq!(names(spec), json!([["default", "c\n"], ["tool_use", "d"]]));
}

#[test]
fn a_class_with_code_of_its_own_is_not_guessed_at() {
    for (case, class) in [
        ("spm-unigram", "FutureTokenizer"),
        ("spm-unigram", "BertTokenizer"),
        ("bert", "BertJapaneseTokenizer"),
        ("wordpiece", "RoFormerTokenizer"),
    ] {
        assert_refused(
            configured(case, json!({"tokenizer_class": class})),
            ErrorKind::Unsupported,
            class,
        );
    }
}

#[test]
fn a_known_token_keeps_its_id_and_a_new_one_gets_the_next() {
    let token = |content: &str| AddedToken { content: content.into(), ..AddedToken::default() };
    let mut spec = open("ranks");
    assert_eq!(spec.add_tokens(["new", "", "new", "a"].map(token).into()), Ok(2));
    assert_eq!(spec.add_tokens(vec![token("new")]), Ok(0));
    assert_eq!(encode(&spec, &["newa"]).0, [401, u32::from(b'a')]);
}
