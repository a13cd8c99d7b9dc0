//! What is written opens again as it was.

use super::*;
use serde_json::json;
use subword::spec::{AddedToken, Model, Settings};

/// With a further token, a limit and a chat template, which no model's own file holds.
fn customized(case: &str) -> Spec {
    let mut spec = open(case);
    let token = AddedToken { content: "<\"mine\">".into(), lstrip: true, ..AddedToken::default() };
    spec.add_tokens(vec![token]).unwrap();
    spec.settings.model_max_length = Some(77);
    spec.settings.chat_templates.push(("default".into(), "{{ messages }}\n".into()));
    spec
}

#[test]
fn bytes_and_json_hold_the_whole_spec() {
    for case in cases().keys().map(String::as_str).chain(["components"]) {
        let mut spec = without_sources(customized(case));
        assert_eq!(read(format::to_bytes(&spec).unwrap()).unwrap(), spec, "{case}");

        // A tokenizer.json lists added tokens in the order of their ids.
        spec.added_tokens.sort_by_key(|token| token.id);
        assert_eq!(read(format::to_json(&spec).unwrap()).unwrap(), spec, "{case}");
    }
}

#[test]
fn bytes_and_json_keep_two_spellings_of_one_id() {
    let mut options = options("ranks");
    options.special_tokens = Some(vec![("<b>".into(), 400), ("<a>".into(), 400)]);
    let spec = read_files(&files("ranks"), &options).unwrap();
    assert_eq!(spec.added_tokens.len(), 2);
    assert_eq!(read(format::to_bytes(&spec).unwrap()).unwrap(), spec);
    assert_eq!(read(format::to_json(&spec).unwrap()).unwrap(), spec);
}

/// These were written by version 0.1.0, and are never written again. Each has the ids that
/// its reference gave at the time.
#[test]
fn bytes_of_the_first_version_open() {
    let folder = tests_path("fixtures/saved");
    let expected: Value =
        serde_json::from_slice(&fs::read(folder.join("ids.json")).unwrap()).unwrap();
    for (name, ids) in expected["ids"].as_object().unwrap() {
        let spec = read(fs::read(folder.join(name)).unwrap()).unwrap();
        assert_eq!(
            &Value::from(encode(&spec, &[expected["text"].as_str().unwrap()]).0),
            ids,
            "{name}"
        );
    }
}

/// As scripts/record/released.js had version 0.1.0 save them. A model's config.json often lies beside them.
#[test]
fn folders_of_the_first_version_keep_their_behaviour() {
    let saved = tests_path("fixtures/saved");
    let recorded: Value =
        serde_json::from_slice(&fs::read(saved.join("folders.json")).unwrap()).unwrap();
    for (name, expected) in recorded["behaviour"].as_object().unwrap() {
        let folder = saved.join("folders").join(name);
        let mut files = files_in(&folder);
        files.push(("config.json".into(), br#"{"model_type": "xlm-roberta"}"#.into()));
        let options = ReadOptions::default();
        for spec in [
            format::read_path(&folder, &options),
            format::read_path(folder.with_extension("subword"), &options),
            read_files(&files, &options),
        ] {
            let tokenizer = Tokenizer::new(spec.unwrap()).unwrap();
            let behave = |text: &Value| {
                let ids = tokenizer.encode(text.as_str().unwrap()).unwrap();
                json!([
                    ids,
                    tokenizer.decode(&ids, false).unwrap(),
                    tokenizer.decode(&ids, true).unwrap()
                ])
            };
            assert_eq!(
                &recorded["texts"].as_array().unwrap().iter().map(behave).collect::<Value>(),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn a_folder_keeps_its_keys_and_its_template_files() {
    let config = json!({
        "tokenizer_class": "RobertaTokenizerFast",
        "processor_class": "SomeProcessor",
        "bos_token": {"__type": "AddedToken", "content": "<s>", "normalized": false},
        "image_token": "<img>",
        "model_max_length": 1e30,
        "sizes": [1, 2.5, null, {"é": "\n"}],
    });
    let mut all = files("bpe");
    all.push(("tokenizer_config.json".into(), config.to_string().into()));
    let templates: Files = vec![
        ("chat_template.jinja".into(), "a".into()),
        ("additional_chat_templates/rag.jinja".into(), "b".into()),
    ];
    all.extend(templates.clone());
    let spec = read_files(&all, &ReadOptions::default()).unwrap();
    assert_eq!(spec.settings.named_tokens, [("image_token".into(), "<img>".into())]);
    assert!(format::to_files(&spec).unwrap().ends_with(&templates));

    let from_bytes = read(format::to_bytes(&spec).unwrap()).unwrap();
    for spec in [spec, from_bytes] {
        let written: Value =
            serde_json::from_slice(&format::to_files(&spec).unwrap()[0].1).unwrap();
        config
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&written[key], value));
    }
}

#[test]
fn the_tokens_of_the_older_map_are_saved_as_transformers_can_read_them() {
    let map = json!({"pad_token": {"content": "<p>", "lstrip": true}, "additional_special_tokens": [{"content": "<a>"}, "<b>"]});
    let mut all = files("bpe");
    all.push(("special_tokens_map.json".into(), map.to_string().into()));
    let saved = format::to_files(&read_files(&all, &ReadOptions::default()).unwrap()).unwrap();
    let written: Value = serde_json::from_slice(&saved[0].1).unwrap();
    assert_eq!(
        json!([written["pad_token"], written["additional_special_tokens"]]),
        json!(["<p>", ["<a>", "<b>"]])
    );
    let reopened = read_files(&saved, &ReadOptions::default()).unwrap();
    assert!(reopened.added_tokens.iter().any(|token| token.content == "<p>" && token.lstrip));
}

#[test]
fn added_letters_are_not_bytes_and_come_back() {
    let token = |content: &str| AddedToken { content: content.into(), ..AddedToken::default() };
    for case in ["ranks", "bpe"] {
        let mut spec = open(case);
        let first = spec.vocab_size();
        spec.add_tokens(["é", "Zürich", "Ġthe", "<x>"].map(token).into()).unwrap();
        let saved = [
            read(format::to_json(&spec).unwrap()),
            read_files(&format::to_files(&spec).unwrap(), &ReadOptions::default()),
        ];
        for spec in saved.into_iter().map(Result::unwrap).chain([spec.clone()]) {
            let (tokenizer, text) = (Tokenizer::new(spec).unwrap(), "éZürichĠthe<x>");
            let mut tokens = Tokens::default();
            tokenizer.tokenize_into(text, &TextOptions::default(), &mut tokens).unwrap();
            assert_eq!(tokens.ids, Vec::from_iter(first..first + 4), "{case}");
            assert_eq!(tokenizer.decode(&tokens.ids, false).unwrap(), text, "{case}");
        }
        // tokenizers takes `é` for its byte, but must not shift the tokens after it.
        let in_python = Tokenizer::new(read(as_python_sees(&spec).to_string()).unwrap()).unwrap();
        assert_eq!(in_python.token_to_id("<x>"), Some(first + 3), "{case}");
    }
}

#[test]
fn an_edit_to_a_converted_model_counts() {
    let spec = open("spm-unigram");
    let mut file: Value = serde_json::from_str(&format::to_json(&spec).unwrap()).unwrap();
    assert_eq!(read(file.to_string()).unwrap().model, spec.model);
    file["normalizer"] = json!({"type": "Lowercase"});
    assert_eq!(read(file.to_string()).unwrap().normalizers, [subword::spec::Normalizer::Lowercase]);
}

/// The folders stay in the target directory, for scripts/record/formats_written.py to open in Python.
#[test]
fn folders_reopen_with_the_same_behaviour() {
    for case in cases().keys() {
        let spec = customized(case);
        let files = format::to_files(&spec).unwrap();
        let reopened = read_files(&files, &ReadOptions::default()).unwrap();
        assert_ids(&reopened, case);
        let behaviour =
            |spec: &Spec| Settings { origin: Default::default(), ..spec.settings.clone() };
        assert_eq!(behaviour(&reopened), behaviour(&spec), "{case}");
        assert_eq!(reopened.model, spec.model, "{case}");
        let text = ["a <\"mine\"> </s> <tag>"];
        assert_eq!(encode(&reopened, &text), encode(&spec, &text), "{case}");
        keep_written("written", case, &files);
    }
}

#[test]
fn a_sentencepiece_model_converts_to_tokenizer_json() {
    for case in ["spm-unigram", "spm-bpe", "spm-char", "spm-suffix", "spm-t5"] {
        let converted = read(as_python_sees(&open(case)).to_string()).unwrap();
        assert!(!matches!(converted.model, Model::SentencePiece(_)));
        assert_ids(&converted, case);
    }
}

#[test]
fn a_sentencepiece_model_is_written_as_it_was_read() {
    for case in ["spm-unigram", "spm-bpe", "spm-word", "spm-char", "spm-suffix"] {
        let spec = open(case);
        assert_eq!(read(format::to_sentencepiece(&spec).unwrap()).unwrap(), spec, "{case}");
    }
    assert!(
        format::to_vocab_tsv(&open("spm-bpe")).starts_with("<unk>\t0\n<s>\t0\n</s>\t0\n<tag>\t0\n")
    );
    assert_refused(
        format::to_sentencepiece(&open("bpe")),
        ErrorKind::Unsupported,
        "tokenizer.json",
    );
}
