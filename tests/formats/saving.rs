//! What is written opens again as it was.

use super::*;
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
