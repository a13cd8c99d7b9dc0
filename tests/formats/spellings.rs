//! Other ways to spell the same tokenizer.

use super::*;
use serde_json::json;

fn resaved(case: &str, change: impl Fn(String) -> String) -> Spec {
    let mut files = files(case);
    for (_, file) in files.iter_mut().filter(|(name, _)| !name.ends_with(".model")) {
        *file = change(String::from_utf8(file.clone()).unwrap()).into_bytes();
    }
    without_sources(read_files(&files, &options(case)).unwrap())
}

#[test]
fn a_bom_crlf_or_last_empty_line_changes_nothing() {
    for case in cases().keys() {
        let clean = without_sources(open(case));
        assert_eq!(resaved(case, |text| format!("\u{FEFF}{text}")), clean, "{case}");
        assert_eq!(resaved(case, |text| text.replace('\n', "\r\n")), clean, "{case}");
        assert_eq!(resaved(case, |text| text.replace('\n', "\r")), clean, "{case}");
        assert_eq!(resaved(case, |text| text + " \n\n"), clean, "{case}");
        assert_eq!(resaved(case, |text| text.trim_end().into()), clean, "{case}");
    }
}

/// serde_json also sorts the keys: tokens leave the order of their ids, and merges come first.
#[test]
fn a_model_needs_no_type_and_no_order() {
    for case in ["bpe", "wordpiece", "unigram", "wordlevel"] {
        let mut file = json(&format!("{case}/tokenizer.json"));
        file["model"].as_object_mut().unwrap().remove("type");
        assert_ids(&read(file.to_string()).unwrap(), case);
    }
}

#[test]
fn merges_may_be_strings() {
    let mut file = json("bpe/tokenizer.json");
    for merge in file["model"]["merges"].as_array_mut().unwrap() {
        *merge = format!("{} {}", merge[0].as_str().unwrap(), merge[1].as_str().unwrap()).into();
    }
    assert_eq!(read(file.to_string()).unwrap(), open("bpe"));
}

#[test]
fn added_tokens_are_numbered_whatever_the_file_says() {
    let mut file = json("bpe/tokenizer.json");
    for token in file["added_tokens"].as_array_mut().unwrap() {
        token["id"] = 9000.into();
    }
    assert_eq!(read(file.to_string()).unwrap(), open("bpe"));
}

#[test]
fn version_2_has_byte_level_in_parts() {
    let mut file = json("bpe/tokenizer.json");
    let (start, end) = (json!({"ids": [0]}), json!({"ids": [1]}));
    file["version"] = "2.0".into();
    file["model"]["byte_level"] = true.into();
    let regex = json!({"pattern": subword::spec::patterns::GPT2, "syntax": "fancy_regex"});
    file["pre_tokenizer"] = json!({"type": "Split", "pattern": {"Regex": regex}});
    file["post_processor"] = json!({
        "type": "TemplateProcessing",
        "single": [start, {"seq": "A"}, end],
        "pair": [start, {"seq": "A"}, {"ids": [1, 1]}, {"seq": "B"}, end],
    });
    assert_eq!(read(file.to_string()).unwrap(), Spec { trim_offsets: None, ..open("bpe") });
}

#[test]
fn version_2_has_metaspace_in_parts() {
    let mut file = json("unigram/tokenizer.json");
    file["version"] = "2.0".into();
    file["piece_normalizer"] = json!({
        "type": "Metaspace", "replacement": "▁", "prepend": "always", "whitespace_match": "only_space",
    });
    file["pre_tokenizer"] =
        json!({"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext"});
    assert_eq!(read(file.to_string()).unwrap(), open("unigram"));

    file["role_to_token"] = json!({"pad_token": "<unk>"});
    assert_eq!(read(file.to_string()).unwrap().settings.roles.pad.unwrap(), "<unk>");
}

#[test]
fn a_bare_map_takes_the_model_that_it_is_told() {
    let map = br###"{"b": 2, "[UNK]": 0, "a": 1, "##b": 3, "ab": 5}"###;
    let ids = |model: &str| {
        let options = with(|options| options.model = model.parse().ok());
        encode(&format::read(map, &options).unwrap(), &["ab abb"]).0
    };
    assert_eq!(ids("wordpiece"), [5, 5, 3]);
    assert_eq!(ids("word"), [5, 0]);
    assert_eq!(ids("char"), [1, 2, 0, 1, 2, 2]);
    assert_refused(read(map), ErrorKind::InvalidArgument, "merges.txt");
}

#[test]
fn a_vocab_txt_lower_cases_if_its_words_are_lower_case() {
    let ids = |file: &str, lowercase| {
        let options = with(|options| options.lowercase = lowercase);
        encode(&format::read(file.as_bytes(), &options).unwrap(), &["Éa"]).0
    };
    assert_eq!(ids("[UNK]\nea\n", None), [1]);
    assert_eq!(ids("[UNK]\nea\n", Some(false)), [0]);
    assert_eq!(ids("[UNK]\nea\nÉa\n", None), [2]);
    assert_eq!(ids("[UNK]\nea\nÉa\n", Some(true)), [1]);
}

#[test]
fn a_blank_line_of_a_vocab_txt_keeps_its_id() {
    let spec = read("[UNK]\na\n\n \r\nb\n\n").unwrap();
    assert_eq!((encode(&spec, &["a b"]).0, spec.vocab_size()), (vec![1, 4], 5));
    assert_eq!(read(format::to_json(&spec).unwrap()).unwrap(), spec);
}
