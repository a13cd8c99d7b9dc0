//! Runs a template once, within limits that grow with the conversation.

use super::{
    jinja::Program,
    message::{Message, get_text, members, to_value},
    request::Chat,
    text::{List, Origin, Text},
};
use crate::{
    Error, Result,
    error::{bail, error},
    format::json::{Reader, Value as Json},
    limits::MAX_TEXT_BYTES,
};
use alloc::{format, string::String, vec::Vec};
use minijinja::{ErrorKind, Value};
use std::time::{SystemTime, UNIX_EPOCH};

/// The steps that any template may take, and the most that one may.
const STEPS: (u64, u64) = (10_000_000, 1_000_000_000);
const STEPS_PER_BYTE: u64 = 16;
/// Some templates search the conversation once for each message.
const STEPS_PER_PAIR_OF_MESSAGES: u64 = 32;

/// The text that any template may write, and how much more for each byte that it is given.
const OUTPUT_BYTES: usize = 16 << 20;
const OUTPUT_PER_BYTE: usize = 8;

/// The last second of the year 9999.
const END_OF_TIME: i64 = 253_402_300_799;

/// A template with all its variables but the messages.
pub struct Renderer<'a> {
    program: &'a Program,
    named_tokens: &'a [(String, String)],
    pub messages: Vec<Json<'a>>,
    pub lists: [(List, Json<'a>); 2],
    variables: Json<'a>,
    input_bytes: usize,
    now: i64,
}

fn parse<'a>(option: &'static str, json: Option<&'a str>) -> Result<Json<'a>> {
    let mut reader = Reader::new(json.unwrap_or("null").as_bytes());
    let parsed = reader.value().and_then(|value| reader.finish().map(|()| value));
    parsed.map_err(|cause| error!(InvalidArgument, "cannot read the {option}: {}", cause.message()))
}

fn present() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

/// A failure of minijinja's, as ours. `what` is what the template did.
pub fn refusal(what: &str, cause: &minijinja::Error) -> Error {
    let place = cause.line().map(|line| format!(" (line {line})")).unwrap_or_default();
    match (cause.kind(), cause.detail()) {
        (ErrorKind::OutOfFuel, _) => {
            error!(LimitExceeded, "the chat template runs on, and was stopped{place}")
        }
        (ErrorKind::WriteFailure, _) => {
            error!(LimitExceeded, "the chat template writes too much, and was stopped{place}")
        }
        (_, Some(detail)) => error!(ChatTemplate, "the chat template {what}: {detail}{place}"),
        (kind, None) => error!(ChatTemplate, "the chat template {what}: {kind}{place}"),
    }
}

impl<'a> Renderer<'a> {
    pub fn new(
        program: &'a Program,
        named_tokens: &'a [(String, String)],
        chat: &Chat<'a>,
    ) -> Result<Self> {
        let inputs = [Some(chat.messages), chat.tools, chat.documents, chat.variables];
        let input_bytes = inputs.iter().flatten().map(|json| json.len()).sum();
        if input_bytes > MAX_TEXT_BYTES {
            bail!(LimitExceeded, "the conversation is over the limit of {MAX_TEXT_BYTES} bytes");
        }
        let messages = match parse("messages", Some(chat.messages))? {
            Json::List(messages) if !messages.is_empty() => messages,
            _ => bail!(InvalidArgument, "the messages must be a list of at least one"),
        };
        if let Some(i) = messages.iter().position(|message| get_text(message, "role").is_none()) {
            bail!(InvalidArgument, "messages[{i}] has no role");
        }
        Ok(Self {
            program,
            named_tokens,
            messages,
            lists: [
                (List::Tools, parse("tools", chat.tools)?),
                (List::Documents, parse("documents", chat.documents)?),
            ],
            variables: parse("variables", chat.variables)?,
            input_bytes,
            now: chat.now.unwrap_or_else(present).clamp(0, END_OF_TIME),
        })
    }

    pub fn render(&self, messages: &[Message], generation_prompt: bool) -> Result<Text> {
        self.run(messages, generation_prompt)
            .map_err(|cause| refusal("refused this conversation", &cause))
    }

    fn run(
        &self,
        messages: &[Message],
        prompt: bool,
    ) -> core::result::Result<Text, minijinja::Error> {
        let max_bytes =
            OUTPUT_BYTES.saturating_add(OUTPUT_PER_BYTE.saturating_mul(self.input_bytes));
        let mut tracer = self.program.tracer(max_bytes.min(MAX_TEXT_BYTES), self.now);
        let mut variables: Vec<(Value, Value)> = Vec::new();
        for (name, spelling) in self.named_tokens {
            variables.push((name.into(), tracer.input(spelling, Origin::Template)));
        }
        for (list, json) in &self.lists {
            let value = match json {
                Json::List(items) => (0..)
                    .zip(items)
                    .map(|(i, item)| to_value(&mut tracer, item, Origin::Listed(*list, i)))
                    .collect(),
                _ => to_value(&mut tracer, json, Origin::Data),
            };
            variables.push((list.name().into(), value));
        }
        variables.push(("add_generation_prompt".into(), prompt.into()));
        for (name, json) in members(&self.variables) {
            let origin = match json {
                Json::Text(_) if name.ends_with("_token") => Origin::Template,
                Json::Text(text) if text.chars().all(char::is_alphanumeric) => Origin::Word,
                _ => Origin::Data,
            };
            variables.push((name.into(), to_value(&mut tracer, json, origin)));
        }
        let mut values = Vec::new();
        for message in messages {
            values.push(message.to_value(&mut tracer)?);
        }
        variables.push(("messages".into(), values.into()));

        let pairs = (messages.len() as u64).pow(2);
        let more = STEPS_PER_BYTE * self.input_bytes as u64 + STEPS_PER_PAIR_OF_MESSAGES * pairs;
        self.program.run(variables, tracer, (STEPS.0 + more).min(STEPS.1))
    }
}
