//! Each format gives what its own reference gives.

use super::*;
use serde_json::json;

#[test]
fn ids_pairs_and_roles() {
    let pair: [String; 2] = serde_json::from_value(recorded()["pair"].take()).unwrap();
    for (case, expected) in cases() {
        let spec = open(&case);
        assert_ids(&spec, &case);
        if let Some(expected) = expected.get("pair") {
            assert_eq!(&json!(encode(&spec, &[&pair[0], &pair[1]])), expected, "{case}");
        }
        if let Some(expected) = expected.get("roles") {
            assert_eq!(&roles(&spec), expected, "{case}");
        }
    }
}

#[test]
fn every_component_is_written_as_tokenizers_writes_it() {
    assert_eq!(as_python_sees(&open("components")), json("components/tokenizer.json"));
}

#[test]
fn default_roles_are_those_of_transformers() {
    let recorded = recorded();
    let classes = recorded["classes"].as_object().unwrap();
    let spellings =
        classes.values().flat_map(|roles| roles.as_array().unwrap()).filter_map(Value::as_str);
    let vocab: Vec<_> = spellings.map(|spelling| json!([spelling, 0])).collect();
    let tokenizer = json!({"model": {"vocab": vocab}});
    for (class, expected) in classes {
        let config = json!({"tokenizer_class": class});
        let files = [
            ("tokenizer.json", tokenizer.to_string()),
            ("tokenizer_config.json", config.to_string()),
        ];
        assert_eq!(
            &roles(&read_files(&files, &ReadOptions::default()).unwrap()),
            expected,
            "{class}"
        );
    }
}

#[test]
fn tekken_names_its_special_tokens() {
    let names: Vec<_> =
        open("tekken").added_tokens.into_iter().map(|token| token.content).collect();
    assert_eq!(json!(names), cases()["tekken"]["special"]);
}

#[test]
fn control_pieces_are_plain_text() {
    let spec = open("spm-bpe");
    let end = spec.added_tokens.iter().find(|token| token.content == "</s>").unwrap();
    assert!(end.special && !encode(&spec, &["x</s>"]).0.contains(&end.id));
}
