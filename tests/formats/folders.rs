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

#[test]
fn the_callers_keys_count_with_any_class() {
    let given = |case, keys: Value| {
        read_files(&files(case), &with(|all| all.config = Some(keys.to_string())))
    };
    let ids = |spec: Result<Spec>, text| encode(&spec.unwrap(), &[text]).0;
    assert_eq!(
        ids(given("bpe", json!({"add_prefix_space": true})), "text"),
        ids(Ok(open("bpe")), " text")
    );
    assert_eq!(
        ids(given("unigram", json!({"do_lower_case": true})), "TEXT"),
        ids(Ok(open("unigram")), "text")
    );
    assert_eq!(
        ids(given("bert", json!({"do_lower_case": true})), "The"),
        ids(Ok(open("bert")), "the")
    );

    let error = given("bpe", json!({"src_lang": "fr_XX"})).unwrap_err();
    assert_eq!((error.kind(), error.option()), (ErrorKind::InvalidArgument, Some("config")));
    let error = given("bpe", json!({"padding_side": 1})).unwrap_err();
    assert_eq!((error.file(), error.option()), (None, Some("config")));
    let error =
        configured("spm-unigram", json!({"tokenizer_class": "MBartTokenizer", "src_lang": "xx"}));
    assert_refused(error, ErrorKind::Unsupported, "tokenizer_config.json: src_lang is \"xx\"");
}

#[test]
fn a_processors_template_serves_where_there_is_no_other() {
    let file = ("chat_template.json", &json!({"chat_template": "a"}) as &dyn ToString);
    let own = ("tokenizer_config.json", &json!({"chat_template": "b"}) as &dyn ToString);
    assert_eq!(open_with("bpe", &[file]).unwrap().settings.chat_templates[0].1, "a");
    assert_eq!(open_with("bpe", &[file, own]).unwrap().settings.chat_templates[0].1, "b");
}

#[test]
fn files_of_other_names_are_found_on_disk() {
    for (case, names) in [
        ("gpt2", &[("vocab.json", "encoder.json"), ("merges.txt", "vocab.bpe")][..]),
        ("spm-bpe", &[("tokenizer.model", "tokenizer.model.v3")]),
        ("spm-bpe", &[("tokenizer.model", "tokenizer.model.v7m1")]),
        ("spm-custom-code", &[]),
    ] {
        let mut all = files(case);
        for (name, _) in &mut all {
            *name =
                names.iter().find(|(old, _)| old == name).map_or(name.clone(), |it| it.1.into());
        }
        all.push(("README.md".into(), vec![]));
        let folder = keep_written("renamed", case, &all);
        assert_ids(&format::read_path(folder, &ReadOptions::default()).unwrap(), case);
    }
    let missing = format::read_path("no/such/file", &ReadOptions::default()).unwrap_err();
    assert_eq!(missing.file(), Some("no/such/file"));
}
