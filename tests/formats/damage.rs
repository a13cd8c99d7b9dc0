//! A wrong or damaged file gets an error that names the cause.

use super::*;
use ErrorKind::*;
use serde_json::json;

fn changed(case: &str, pointer: &str, value: Value) -> Result<Spec> {
    let mut file = json(&format!("{case}/tokenizer.json"));
    *file.pointer_mut(pointer).unwrap() = value;
    read(file.to_string())
}

#[test]
fn what_is_no_tokenizer_is_named() {
    for (file, words) in [
        (&b"\n<!DOCTYPE HTML><html>"[..], "an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d", "a Git LFS pointer"),
        (b"\xFF\xFE{\0", "UTF-16"),
        (b" \n", "empty"),
        (b"#version: 0.2\na b\n", "with its vocab.json"),
        (b"<unk>\t0\n", ".model"),
        (b"google-bert/bert-base-cased", "not its path"),
        (br#"{"tokenizer_class": "BertTokenizer"}"#, "not a tokenizer.json"),
        (b"```json\n{}\n```", "Markdown"),
        (br#"{"a": 0,}"#, "no comma before the closing bracket at line 1, column 9"),
        (b"[UNK]\ncaf\xE9\n", "line 2 is not UTF-8"),
    ] {
        assert_refused(read(file), InvalidFile, words);
    }
    let files = [("tokenizer.json", &*file("bpe/tokenizer.json")), ("config.json", b"<html>")];
    assert_refused(
        read_files(&files, &options("bpe")),
        InvalidFile,
        "config.json: this is an HTML",
    );
    let empty = [("vocab.json", file("gpt2/vocab.json")), ("merges.txt", vec![])];
    let error = read_files(&empty, &options("gpt2")).unwrap_err();
    assert_eq!((error.file(), &error.message()[..17]), (Some("merges.txt"), "the file is empty"));
    assert_refused(read_files(&files[1..1], &options("bpe")), InvalidFile, "no tokenizer");
}

#[test]
fn errors_name_the_field() {
    for (pointer, value, kind, words) in [
        (
            "/normalizer/normalizers/7/strip_left",
            json!(1),
            InvalidFile,
            "normalizer.normalizers[7].strip_left",
        ),
        (
            "/pre_tokenizer/pretokenizers/0/type",
            json!("Mecab"),
            Unsupported,
            "[0].type is \"Mecab\"",
        ),
        ("/decoder/decoders/8/content", json!("xy"), InvalidFile, "content must be one character"),
        ("/added_tokens/0/content", json!(null), InvalidFile, "added_tokens[0].content"),
        (
            "/post_processor/processors/1/special_tokens",
            json!({}),
            InvalidFile,
            "[\"[SEP]\"].ids is missing",
        ),
        ("/model/vocab/the", json!(-1), InvalidFile, "model.vocab: expected a whole number"),
        ("/model/vocab/the", json!(0), InvalidFile, "both have the id 0"),
        ("/version", json!("3.0"), Unsupported, "version is \"3.0\""),
    ] {
        assert_refused(changed("components", pointer, value), kind, words);
    }
    let merge = changed("bpe", "/model/merges/0", json!(["q", "\u{1b}[2J"]));
    assert_refused(merge, InvalidFile, r#"model.merges: the merge of "q" and "\u001b[2J""#);
}

#[test]
fn options_are_asked_for_and_not_ignored() {
    let ranks = file("ranks/tiny.tiktoken");
    assert_refused(read(&ranks), InvalidArgument, "see the option pattern");
    assert_refused(
        read_files(&files("bpe"), &options("ranks")),
        InvalidArgument,
        "only for a rank file",
    );
    let mut taken = options("ranks");
    taken.special_tokens = Some(vec![("<s>".into(), 97)]);
    assert_refused(format::read(&ranks, &taken), InvalidFile, "gives to \"a\"");
}

#[test]
fn a_tiny_file_cannot_claim_a_huge_id() {
    let huge = json!(4_000_000_000u32);
    for pointer in ["/model/vocab/the", "/added_tokens/0/id", "/post_processor/cls/1"] {
        assert_refused(
            changed("wordpiece", pointer, huge.clone()),
            LimitExceeded,
            "highest allowed",
        );
    }
    assert_refused(read("YQ== 4000000000\n"), LimitExceeded, "highest allowed");
    let files =
        [("vocab.txt", "[UNK]".into()), ("added_tokens.json", json!({"a": huge}).to_string())];
    assert_refused(read_files(&files, &ReadOptions::default()), LimitExceeded, "highest allowed");
}

#[test]
fn nesting_has_a_limit() {
    assert_refused(read(format!(r#"{{"a":{}"#, "[".repeat(1_000_000))), LimitExceeded, "nested");
}

#[test]
fn a_denormalizer_that_changes_spaces_is_refused() {
    // Field 5 of the model, holding a character map of one byte.
    let model = [file("spm-bpe/tokenizer.model"), b"\x2A\x03\x12\x01x".into()].concat();
    assert_refused(read(model), Unsupported, "denormalizer");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let saved = format::to_bytes(&open("bpe")).unwrap();
    for whole in [file("spm-bpe/tokenizer.model"), file("unigram/tokenizer.json"), saved] {
        for length in (0..whole.len() - 1).step_by(5) {
            assert!(read(&whole[..length]).is_err(), "{length} of {} bytes", whole.len());
        }
    }
}

#[test]
fn saved_bytes_notice_any_changed_byte() {
    let saved = format::to_bytes(&open("unigram")).unwrap();
    for at in 0..saved.len() {
        let mut harmed = saved.clone();
        harmed[at] ^= 1 << (at % 8);
        assert!(read(harmed).is_err(), "byte {at}");
    }
    assert_refused(read(b"\x89SUBWORD\x02\0\0\0"), Unsupported, "update subword");
}

#[test]
fn a_damaged_file_that_opens_can_be_saved() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in cases().keys() {
        let (whole, options) = (files(case), options(case));
        let mut opened = 0;
        for _ in 0..40 {
            let mut files = whole.clone();
            let (_, file) = random.choice(&mut files).unwrap();
            // One bit: nearly any other byte would break a text file's syntax.
            *random.choice(file).unwrap() ^= 1 << random.u8(..5);
            if let Ok(spec) = read_files(&files, &options).map(without_sources) {
                opened += 1;
                assert_eq!(read(format::to_bytes(&spec).unwrap()).unwrap(), spec, "{case}");
            }
        }
        assert!(opened > 0, "no damaged copy of {case} opened, so nothing was checked");
    }
}
