//! One message, and the shapes in which a template may be shown it.

use super::{
    jinja::{self, Tracer},
    text::{Field, Form, Origin, Piece, Text},
};
use crate::format::json::{Reader, Value as Json};
use alloc::{borrow::Cow, vec::Vec};
use minijinja::{Error, Value};

/// The key under which a piece says what to call it in an error.
pub const NAME_KEY: &str = "$name";

/// The names that APIs give to reasoning. Templates read the first two.
const REASONING_KEYS: [&str; 3] = ["reasoning_content", "thinking", "reasoning"];

/// Templates disagree on how to say the same thing, and fail or go wrong on the other ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The content, as one string or as a list of parts.
    pub content: Layout,
    /// A tool call's arguments, as a string of JSON or as an object.
    pub arguments: Layout,
    pub no_content: NoContent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    AsGiven,
    String,
    Structure,
}

/// What stands for the content of a message that has none, such as a tool call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NoContent {
    #[default]
    Absent,
    Null,
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Text,
    Reasoning,
    Media,
    /// A kind that only the template may know.
    Other,
}

pub fn get<'a, 'j>(object: &'a Json<'j>, key: &str) -> Option<&'a Json<'j>> {
    let Json::Object(members) = object else { return None };
    let (_, value) = members.iter().find(|(name, _)| name == key)?;
    (!matches!(value, Json::Null)).then_some(value)
}

pub fn get_text<'a>(object: &'a Json, key: &str) -> Option<&'a str> {
    match get(object, key)? {
        Json::Text(text) => Some(text),
        _ => None,
    }
}

pub fn members<'a, 'j>(object: &'a Json<'j>) -> impl Iterator<Item = (&'a str, &'a Json<'j>)> {
    let all: &[(Cow<str>, Json)] = if let Json::Object(all) = object { all } else { &[] };
    all.iter().map(|(key, value)| (&**key, value)).filter(|&(key, _)| key != NAME_KEY)
}

/// A part's kind, and its text if it is text or reasoning.
pub fn read_part<'a>(part: &'a Json) -> (PartKind, Option<&'a str>) {
    match (get_text(part, "type"), get_text(part, "text"), get_text(part, "thinking")) {
        (Some("text"), text @ Some(_), _) => (PartKind::Text, text),
        (Some("thinking"), _, text @ Some(_)) => (PartKind::Reasoning, text),
        (Some("image" | "audio" | "video" | "file"), ..) => (PartKind::Media, None),
        _ => (PartKind::Other, None),
    }
}

/// What holds a call's name and arguments: its `function`, or else the call itself.
pub fn function_of<'a, 'j>(call: &'a Json<'j>) -> &'a Json<'j> {
    get(call, "function").unwrap_or(call)
}

/// The object that `text` spells, if it spells one. No text stands for no arguments.
pub fn parse_arguments(text: &str) -> Option<Json<'_>> {
    Reader::parse_object(if text.trim().is_empty() { b"{}" } else { text.as_bytes() }).ok()
}

/// `json` as a template's value, with `origin` for all its strings and keys.
pub fn to_value(tracer: &mut Tracer, json: &Json, origin: Origin) -> Value {
    match json {
        Json::Null => ().into(),
        Json::Bool(value) => (*value).into(),
        Json::Number(digits) => match digits.parse::<i64>() {
            Ok(whole) => whole.into(),
            Err(_) => digits.parse::<f64>().unwrap_or(f64::NAN).into(),
        },
        Json::Text(text) => tracer.input(text, origin),
        Json::List(items) => items.iter().map(|item| to_value(tracer, item, origin)).collect(),
        Json::Object(members) => {
            let entry = |(key, value): &(Cow<str>, Json)| {
                (tracer.input(key, origin), to_value(tracer, value, origin))
            };
            Value::from_pairs(members.iter().map(entry).collect::<Vec<_>>())
        }
    }
}

#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub json: &'a Json<'a>,
    pub index: u32,
    /// Its number in an error.
    pub place: u32,
    pub shape: Shape,
    /// The template is shown no media of this type, or with `"*"` none at all.
    pub hidden_media: Option<&'a str>,
    /// Follows its last text.
    pub suffix: &'a str,
}

impl<'a> Message<'a> {
    pub fn new(json: &'a Json<'a>, index: u32) -> Self {
        Self { json, index, place: index, shape: Shape::default(), hidden_media: None, suffix: "" }
    }

    pub fn role(&self) -> &'a str {
        get_text(self.json, "role").unwrap_or_default()
    }

    pub fn content(&self) -> Option<&'a Json<'a>> {
        get(self.json, "content")
    }

    pub fn reasoning(&self) -> Option<&'a Json<'a>> {
        REASONING_KEYS.iter().find_map(|key| get(self.json, key))
    }

    /// The content, if it is a list of parts rather than of a tool's data.
    pub fn part_list(&self) -> Option<&'a [Json<'a>]> {
        let Json::List(parts) = self.content()? else { return None };
        parts.iter().all(|part| get_text(part, "type").is_some()).then_some(parts)
    }

    /// The parts that the template is shown, each with its place.
    pub fn parts(&self) -> impl Iterator<Item = (u32, &'a Json<'a>)> {
        let hidden = self.hidden_media;
        (0..).zip(self.part_list().unwrap_or_default()).filter(move |(_, part)| {
            let is_named = hidden == Some("*") || hidden == get_text(part, "type");
            !(is_named && read_part(part).0 == PartKind::Media)
        })
    }

    pub fn calls(&self) -> &'a [Json<'a>] {
        if let Some(Json::List(calls)) = get(self.json, "tool_calls") { calls } else { &[] }
    }

    pub fn piece(&self, field: Field, item: u32) -> Piece {
        Piece { message: self.index, field, item }
    }

    fn origin(&self, field: Field, item: u32) -> Origin {
        Origin::Message(self.piece(field, item), Form::Verbatim)
    }

    /// The place of the last part that is text.
    pub fn last_text(&self) -> Option<u32> {
        let texts = self.parts().filter(|(_, part)| read_part(part).0 == PartKind::Text);
        texts.last().map(|(item, _)| item).or(get_text(self.json, "content").map(|_| 0))
    }

    /// Whether `shape` would show the template something other than was given.
    pub fn is_changed_by(&self, shape: Shape) -> [bool; 3] {
        let differs = |layout, given: Option<&Json>| match (layout, given) {
            (Layout::AsGiven, _) | (_, None) => false,
            (_, Some(given)) => matches!(given, Json::Text(_)) == (layout == Layout::Structure),
        };
        let mut arguments = self.calls().iter().map(|call| get(function_of(call), "arguments"));
        [
            differs(shape.content, self.content()),
            arguments.any(|given| differs(shape.arguments, given)),
            shape.no_content != NoContent::Absent && self.content().is_none(),
        ]
    }

    /// The message as the template sees it. As in transformers, fields that are null are left out.
    pub fn to_value(self, tracer: &mut Tracer) -> Result<Value, Error> {
        let other = self.origin(Field::Other, 0);
        let mut thoughts = Text::default();
        let mut content = self.content_value(tracer, &mut thoughts)?;
        let given = self.reasoning();
        let mut reasoning = given.map(|it| to_value(tracer, it, self.origin(Field::Reasoning, 0)));
        if !thoughts.runs.is_empty() {
            reasoning = Some(tracer.value(thoughts)?);
        }

        let mut entries = Vec::<(Value, Value)>::new();
        entries.extend(reasoning.iter().map(|value| (REASONING_KEYS[1].into(), value.clone())));
        for (key, json) in members(self.json).filter(|(_, json)| !matches!(json, Json::Null)) {
            let value = match key {
                "role" => to_value(tracer, json, Origin::Word),
                "content" => content.take().unwrap_or_default(),
                "tool_calls" if !self.calls().is_empty() => {
                    let calls = (0..).zip(self.calls()).map(|(i, it)| self.call(tracer, it, i));
                    calls.collect::<Result<Vec<_>, _>>()?.into()
                }
                _ if REASONING_KEYS.contains(&key) => {
                    to_value(tracer, json, self.origin(Field::Reasoning, 0))
                }
                _ => to_value(tracer, json, other),
            };
            entries.push((key.into(), value));
        }
        entries.extend(content.map(|value| ("content".into(), value)));
        entries.extend(reasoning.map(|value| (REASONING_KEYS[0].into(), value)));
        Ok(Value::from_pairs(entries))
    }

    /// Where parts are joined into one string, those that are reasoning go to `thoughts`.
    fn content_value(
        &self,
        tracer: &mut Tracer,
        thoughts: &mut Text,
    ) -> Result<Option<Value>, Error> {
        let (origin, layout) = (self.origin(Field::Content, 0), self.shape.content);
        let is_all_text = self.parts().all(|(_, part)| read_part(part).1.is_some());
        let value = match (self.content(), self.shape.no_content) {
            (None, NoContent::Absent) => return Ok(None),
            (None, NoContent::Null) => ().into(),
            (None, NoContent::Empty) if layout == Layout::Structure => Vec::<Value>::new().into(),
            (None, NoContent::Empty) => tracer.input("", origin),
            (Some(Json::Text(text)), _) => {
                let text = tracer.input(&[text, self.suffix].concat(), origin);
                let syntax = self.origin(Field::PartSyntax, 0);
                if layout != Layout::Structure {
                    return Ok(Some(text));
                }
                let kind = (tracer.input("type", syntax), tracer.input("text", syntax));
                [Value::from_pairs([kind, (tracer.input("text", syntax), text)].to_vec())].into()
            }
            (Some(data), _) if self.part_list().is_none() => {
                let value = to_value(tracer, data, origin);
                if layout == Layout::String { dump(tracer, &value)? } else { value }
            }
            _ if layout == Layout::String && is_all_text => {
                let mut joined = Text::default();
                for (item, part) in self.parts() {
                    let (kind, text) = read_part(part);
                    let (out, field) = match kind {
                        PartKind::Text => (&mut joined, Field::Content),
                        _ => (&mut *thoughts, Field::Reasoning),
                    };
                    out.push(text.unwrap_or_default(), self.origin(field, item));
                }
                joined
                    .push(self.suffix, self.origin(Field::Content, self.last_text().unwrap_or(0)));
                tracer.value(joined)?
            }
            _ => self.parts().map(|(item, part)| self.part(tracer, part, item)).collect(),
        };
        Ok(Some(value))
    }

    fn part(&self, tracer: &mut Tracer, part: &Json, item: u32) -> Value {
        let syntax = self.origin(Field::PartSyntax, item);
        let is_reasoning = read_part(part).0 == PartKind::Reasoning;
        let origin =
            self.origin(if is_reasoning { Field::Reasoning } else { Field::Content }, item);
        let entry = |(key, json): (&str, &Json)| {
            let value = match (key, json) {
                ("type", _) => to_value(tracer, json, syntax),
                ("text", Json::Text(text)) if !self.suffix.is_empty() => {
                    let suffix = if self.last_text() == Some(item) { self.suffix } else { "" };
                    tracer.input(&[text, suffix].concat(), origin)
                }
                _ => to_value(tracer, json, origin),
            };
            (tracer.input(key, syntax), value)
        };
        Value::from_pairs(members(part).map(entry).collect::<Vec<_>>())
    }

    fn call(&self, tracer: &mut Tracer, call: &Json, item: u32) -> Result<Value, Error> {
        let other = self.origin(Field::Other, item);
        let mut entries = Vec::<(Value, Value)>::new();
        for (key, json) in members(call) {
            let value = match key {
                "function" => self.call(tracer, json, item)?,
                "name" => to_value(tracer, json, self.origin(Field::CallName, item)),
                "arguments" => self.arguments(tracer, json, self.origin(Field::Arguments, item))?,
                _ => to_value(tracer, json, other),
            };
            entries.push((key.into(), value));
        }
        Ok(Value::from_pairs(entries))
    }

    fn arguments(&self, tracer: &mut Tracer, given: &Json, origin: Origin) -> Result<Value, Error> {
        match (given, self.shape.arguments) {
            (Json::Text(text), Layout::Structure) => {
                Ok(to_value(tracer, parse_arguments(text).as_ref().unwrap_or(given), origin))
            }
            (Json::Object(_) | Json::List(_), Layout::String) => {
                let value = to_value(tracer, given, origin);
                let spelled = jinja::json(tracer, &value)?;
                Ok(tracer.input(&spelled.string, origin))
            }
            _ => Ok(to_value(tracer, given, origin)),
        }
    }
}

fn dump(tracer: &mut Tracer, value: &Value) -> Result<Value, Error> {
    let text = jinja::json(tracer, value)?;
    tracer.value(text)
}
