//! Random pipelines against the references, as recorded by scripts/record/pipelines.py.
//!
//! `SUBWORD_PIPELINES` names a larger recording to use instead.

mod cuts;
mod recording;

use recording::{open, open_pipeline, pipelines, recorded};
use serde_json::{Value, json};
use subword::{Result, TextOptions, Tokenizer, Tokens};

#[test]
fn random_pipelines_agree_with_the_references() {
    let pipelines = pipelines();
    let faults: Vec<String> = pipelines
        .iter()
        .filter_map(|pipeline| {
            let fault = first_fault(pipeline).unwrap_or_else(|error| Some(error.to_string()))?;
            Some(format!("seed {}: {fault}", pipeline["seed"]))
        })
        .collect();
    assert!(faults.is_empty(), "{} of {}:\n{}", faults.len(), pipelines.len(), faults.join("\n"));
}

/// A text that grows at its front brings the same ending to the brim of each reused buffer.
#[test]
fn earlier_texts_change_no_token() -> Result<()> {
    for pipeline in pipelines() {
        let cases = pipeline["cases"].as_array().unwrap().iter();
        let whole: String = cases.map(|case| case["text"].as_str().unwrap()).collect();
        let mut roomy = open_pipeline(&pipeline)?;
        let _ = tokenize(&mut roomy, &whole.repeat(3), true);
        for (end, _) in whole.char_indices().skip(40).step_by(7) {
            let (mut tight, offsets) = (open_pipeline(&pipeline)?, end % 2 == 0);
            for (start, _) in whole[..end].char_indices().rev().take(100) {
                let text = &whole[start..end];
                let [tight, roomy] = [&mut tight, &mut roomy]
                    .map(|tokenizer| tokenize(tokenizer, text, offsets).ok());
                assert_eq!(tight, roomy, "seed {}: {text:?}", pipeline["seed"]);
            }
        }
    }
    Ok(())
}

#[test]
fn well_known_patterns_split_as_in_the_reference() -> Result<()> {
    for case in recorded("tests/recorded/patterns.json") {
        let model = json!({ "type": "WordLevel", "vocab": { "?": 0 }, "unk_token": "?" });
        let mut tokenizer = open(
            json!({ "pre_tokenizer": case["pre_tokenizer"], "model": model })
                .to_string()
                .as_bytes(),
        )?;
        let text = case["text"].as_str().unwrap();
        assert_eq!(
            utf16_offsets(text, &tokenize(&mut tokenizer, text, true)?),
            case["offsets"],
            "{}",
            case["name"]
        );
        // Longer than the general engine's stack.
        for unit in [" ", "a"].into_iter().filter(|_| case["name"] == "Kimi") {
            let run = unit.repeat(1_100_000);
            assert_eq!(tokenize(&mut tokenizer, &run, true)?.spans, [[0, run.len() as u32]]);
        }
    }
    Ok(())
}

fn utf16_offsets(text: &str, tokens: &Tokens) -> Value {
    tokens
        .spans
        .as_flattened()
        .iter()
        .map(|&at| text[..at as usize].encode_utf16().count())
        .collect()
}

fn first_fault(pipeline: &Value) -> Result<Option<String>> {
    let mut tokenizer = open_pipeline(pipeline)?;
    let cold = first_wrong_case(&mut tokenizer, pipeline)?;
    tokenizer.warm_up();
    Ok(cold.or(first_wrong_case(&mut tokenizer, pipeline)?))
}

fn first_wrong_case(tokenizer: &mut Tokenizer, pipeline: &Value) -> Result<Option<String>> {
    for case in pipeline["cases"].as_array().unwrap() {
        let text = case["text"].as_str().unwrap();
        let (plain, placed) = (tokenize(tokenizer, text, false)?, tokenize(tokenizer, text, true)?);
        let ids: Vec<u32> = serde_json::from_value(case["ids"].clone()).unwrap();
        let found = [
            ("ids", json!(plain.ids)),
            ("ids", json!(placed.ids)),
            ("wordIds", json!(placed.words)),
            ("offsets", utf16_offsets(text, &placed)),
            ("decoded", json!(tokenizer.decode(&ids, false)?)),
        ];
        for (field, found) in found {
            if let Some(wanted) = without_template(case, field).filter(|wanted| *wanted != found) {
                return Ok(Some(format!("{field} of {text:?}: {found}, not {wanted}")));
            }
        }
    }
    Ok(None)
}

fn tokenize(tokenizer: &mut Tokenizer, text: &str, offsets: bool) -> Result<Tokens> {
    let mut tokens = Tokens::default();
    tokenizer.tokenize_into(text, &TextOptions::default().offsets(offsets), &mut tokens)?;
    Ok(tokens)
}

/// A recorded field, less the values of the template's tokens, which have no word.
fn without_template(case: &Value, field: &str) -> Option<Value> {
    let Some(values) = case.get(field)?.as_array() else { return Some(case[field].clone()) };
    let tokens = values.chunks(if field == "offsets" { 2 } else { 1 }).enumerate();
    Some(
        tokens
            .filter(|(i, _)| case["wordIds"][i] != -1)
            .flat_map(|(_, token)| token)
            .cloned()
            .collect(),
    )
}
