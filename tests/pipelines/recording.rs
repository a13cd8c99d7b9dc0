//! The pipelines that scripts/record/pipelines.py has recorded.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use subword::{Result, Tokenizer, format};

pub fn recorded(path: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn pipelines() -> Vec<Value> {
    let path = std::env::var("SUBWORD_PIPELINES");
    recorded(path.as_deref().unwrap_or("tests/recorded/pipelines.json"))
}

pub fn open_pipeline(pipeline: &Value) -> Result<Tokenizer> {
    match pipeline["model"].as_str() {
        Some(model) => open(&BASE64_STANDARD.decode(model).unwrap()),
        None => open(pipeline["json"].to_string().as_bytes()),
    }
}

pub fn open(file: &[u8]) -> Result<Tokenizer> {
    Tokenizer::new(format::read(file, &Default::default())?)
}
