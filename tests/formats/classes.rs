//! Each class gives what transformers 4.57 and 5.27 both give, as scripts/record/classes.py found.

use super::*;
use serde_json::json;
use subword::spec::Side;

/// `SUBWORD_CLASSES` may name a record of other folders.
fn record() -> Value {
    let path =
        std::env::var("SUBWORD_CLASSES").map_or(tests_path("recorded/classes.json"), PathBuf::from);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn fixture(path: &str) -> Vec<u8> {
    fs::read(tests_path("fixtures").join(path)).unwrap()
}

fn open_case(case: &Value) -> Result<Spec> {
    let named = case["files"].as_object().unwrap().iter();
    let mut files: Files =
        named.map(|(name, path)| (name.clone(), fixture(path.as_str().unwrap()))).collect();
    if !case["config"].is_null() {
        files.push(("tokenizer_config.json".into(), case["config"].to_string().into()));
    }
    read_files(&files, &with(|options| options.config = case.get("given").map(Value::to_string)))
}

/// Where `spec` departs from the answers of `case`. Null is one on which the two versions differ.
fn misses(spec: &Spec, case: &Value, record: &Value, is_warm: bool) -> Vec<String> {
    let (tokenizer, mut misses) = (Tokenizer::new(spec.clone()).unwrap(), Vec::new());
    if is_warm {
        tokenizer.warm_up();
    }
    let mut expect = |key: &str, place: usize, found: Value| {
        let expected = &case[key][place];
        if !expected.is_null() && *expected != found {
            misses.push(format!("{key} {place}: {found}, not {expected}"));
        }
    };
    for (place, text) in record["texts"].as_array().unwrap().iter().enumerate() {
        expect("ids", place, json!(tokenizer.encode(text.as_str().unwrap()).unwrap()));
        if let Ok(ids) = serde_json::from_value::<Vec<u32>>(case["ids"][place].clone()) {
            expect("decoded", place, json!(tokenizer.decode(&ids, false).ok()));
            expect("skipped", place, json!(tokenizer.decode(&ids, true).ok()));
            expect("skipped", place, json!(streamed(&tokenizer, &ids, true)));
        }
    }
    expect("pair", 0, json!(encode(spec, &[0, 1].map(|n| record["pair"][n].as_str().unwrap())).0));
    (0..7).for_each(|place| expect("roles", place, json!([roles(spec)[place]])));
    let is_left = spec.settings.padding_side == Side::Left;
    expect("paddingSide", 0, json!([if is_left { "left" } else { "right" }]));
    misses
}

/// The saved folders stay in the target directory, for `classes.py --written` to open in Python.
#[test]
fn every_class_agrees_with_transformers_also_after_saving() {
    let (record, mut all) = (record(), Vec::new());
    for (name, case) in record["cases"].as_object().unwrap() {
        let spec = match open_case(case) {
            Ok(spec) => spec,
            Err(error) => {
                all.push(format!("{name}: {error}"));
                continue;
            }
        };
        let first = misses(&spec, case, &record, true);
        all.extend(first.iter().map(|miss| format!("{name}: {miss}")));

        let files = format::to_files(&spec).unwrap();
        let folder = keep_written("written-classes", name, &files);
        for (way, reopened) in [
            ("bytes", read(format::to_bytes(&spec).unwrap())),
            ("JSON", read(format::to_json(&spec).unwrap())),
            ("files", format::read_path(folder, &ReadOptions::default())),
        ] {
            let again = misses(&reopened.unwrap(), case, &record, false).into_iter();
            all.extend(
                again
                    .filter(|miss| !first.contains(miss))
                    .map(|miss| format!("{name} from {way}: {miss}")),
            );
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn a_denormalizer_rewrites_decoded_text() {
    let spec = read(fixture("classes/denormalized.model")).unwrap();
    let rows: Vec<(Vec<u32>, String)> =
        serde_json::from_value(record()["denormalized"].take()).unwrap();
    for file in [
        format::to_bytes(&spec),
        format::to_sentencepiece(&spec),
        format::to_json(&spec).map(Vec::from),
    ] {
        let tokenizer = Tokenizer::new(read(file.unwrap()).unwrap()).unwrap();
        for (ids, text) in &rows {
            assert_eq!(&tokenizer.decode(ids, false).unwrap(), text);
            assert_eq!(&streamed(&tokenizer, ids, false), text);
        }
    }
}

fn streamed(tokenizer: &Tokenizer, ids: &[u32], skip_special: bool) -> String {
    let mut stream = tokenizer.decode_stream(skip_special);
    let text: String = ids.iter().map(|&id| stream.push(&[id]).unwrap().to_owned()).collect();
    text + stream.flush().unwrap()
}

#[test]
fn whisper_skips_its_prompt_and_timestamps_with_the_special_tokens() {
    let tokenizer =
        Tokenizer::new(open_case(&record()["cases"]["Whisper-added_tokens_decoder"]).unwrap())
            .unwrap();
    let text = "<|startofprev|>then<|startoftranscript|><|0.00|>the<|1.50|><|endoftext|>";
    let mut tokens = Tokens::default();
    tokenizer.tokenize_into(text, &TextOptions::default(), &mut tokens).unwrap();
    assert_eq!(tokenizer.decode(&tokens.ids, false).unwrap(), text);
    assert_eq!(tokenizer.decode(&tokens.ids, true).unwrap(), "the");
    assert_eq!(streamed(&tokenizer, &tokens.ids, true), "the");
}
