//! Values as text, the way Python's `str` and `json.dumps` write them.

use super::{
    call::{Arguments, Result, invalid, is_dict, is_list, items, pairs, wrong_kind},
    tracer::{Tracer, tracer},
};
use crate::chat::text::{Form, Origin, Text};
use alloc::{
    collections::BinaryHeap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Write;
use minijinja::{State, Value, value::ValueKind};

/// Lists and dicts inside one another.
const MAX_DEPTH: usize = 100;

/// Appends Python's `str(value)`.
pub fn write(tracer: &Tracer, out: &mut Text, value: &Value) -> Result<()> {
    match value.as_str() {
        Some(string) => tracer.append(out, string),
        None if value.is_undefined() => Ok(()),
        None => Printer::new(tracer, Form::Repr).print(out, value),
    }
}

/// Python's `str(value)`.
pub fn text(state: &mut State, value: &Value) -> Result<Text> {
    let mut out = Text::default();
    write(tracer(state), &mut out, value)?;
    Ok(out)
}

/// Python's `json.dumps(value, ensure_ascii=False)`.
pub fn json(tracer: &Tracer, value: &Value) -> Result<Text> {
    let mut out = Text::default();
    Printer::new(tracer, Form::Json).print(&mut out, value)?;
    Ok(out)
}

/// transformers' `tojson`, which unlike Jinja's leaves HTML and the order of keys alone.
pub fn tojson(state: &mut State, arguments: Arguments) -> Result<Value> {
    let tracer = tracer(state);
    let mut printer = Printer::new(tracer, Form::Json);
    printer.ascii_only = arguments.flag(1, "ensure_ascii");
    printer.sorts_keys = arguments.flag(4, "sort_keys");
    if let Some(indent) = arguments.option(2, "indent") {
        let width = indent.as_usize().unwrap_or(0);
        tracer.allow(width)?;
        printer.indent = Some(indent.as_str().map_or_else(|| " ".repeat(width), String::from));
        printer.comma = ",";
    }
    let separators = arguments.option(3, "separators").map(|pair| items(&pair)).transpose()?;
    if let Some([comma, colon]) = separators.as_deref() {
        printer.comma = comma.as_str().unwrap_or_default();
        printer.colon = colon.as_str().unwrap_or_default();
    }
    let mut out = Text::default();
    printer.print(&mut out, arguments.at(0))?;
    tracer.value(out)
}

struct Printer<'a> {
    tracer: &'a Tracer,
    form: Form,
    ascii_only: bool,
    sorts_keys: bool,
    indent: Option<String>,
    comma: &'a str,
    colon: &'a str,
    /// Brackets and numbers have no origin of their own, so they take that of the nearest string.
    origin: Option<Origin>,
    /// What came before the first string.
    pending: String,
}

impl<'a> Printer<'a> {
    fn new(tracer: &'a Tracer, form: Form) -> Self {
        Self {
            tracer,
            form,
            ascii_only: false,
            sorts_keys: false,
            indent: None,
            comma: ", ",
            colon: ": ",
            origin: None,
            pending: String::new(),
        }
    }

    fn print(&mut self, out: &mut Text, value: &Value) -> Result<()> {
        self.value(out, value, 0)?;
        out.push(&self.pending, Origin::Word);
        Ok(())
    }

    fn put(&mut self, out: &mut Text, syntax: &str) {
        match self.origin {
            Some(origin) => out.push(syntax, origin),
            None => self.pending.push_str(syntax),
        }
    }

    fn value(&mut self, out: &mut Text, value: &Value, depth: usize) -> Result<()> {
        self.tracer.allow(out.len() + self.pending.len())?;
        let is_json = self.form == Form::Json;
        if let Some(string) = value.as_str() {
            return self.string(out, string);
        } else if is_list(value) || is_dict(value) {
            return self.container(out, value, depth);
        }
        let word = match value.kind() {
            ValueKind::Number if !value.is_integer() => float(value.clone().try_into()?),
            ValueKind::None if is_json => "null".into(),
            ValueKind::Bool | ValueKind::Number if is_json => {
                value.to_string().to_ascii_lowercase()
            }
            _ if is_json => return Err(wrong_kind("a value that JSON can hold", value)),
            ValueKind::Undefined => "Undefined".into(),
            _ => value.to_string(),
        };
        self.put(out, &word);
        Ok(())
    }

    fn container(&mut self, out: &mut Text, value: &Value, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH {
            return Err(invalid(format!("a value is nested more than {MAX_DEPTH} deep")));
        }
        let (is_dict, is_json) = (is_dict(value), self.form == Form::Json);
        let mut entries = match is_dict {
            true => pairs(value),
            false => items(value)?.into_iter().map(|item| (Value::UNDEFINED, item)).collect(),
        };
        if is_dict && self.sorts_keys {
            sort_by_key(&mut entries, false);
        }
        let (open, close) = match (is_dict, value.is_tuple() && !is_json) {
            (true, _) => ("{", "}"),
            (_, true) => ("(", if entries.len() == 1 { ",)" } else { ")" }),
            _ => ("[", "]"),
        };
        self.put(out, open);
        for (i, (key, item)) in entries.iter().enumerate() {
            self.put(out, if i > 0 { self.comma } else { "" });
            self.new_line(out, depth + 1)?;
            if is_dict {
                let quote = if is_json && key.as_str().is_none() { "\"" } else { "" };
                self.put(out, quote);
                self.value(out, key, depth + 1)?;
                self.put(out, quote);
                self.put(out, self.colon);
            }
            self.value(out, item, depth + 1)?;
        }
        if !entries.is_empty() {
            self.new_line(out, depth)?;
        }
        self.put(out, close);
        Ok(())
    }

    fn new_line(&mut self, out: &mut Text, depth: usize) -> Result<()> {
        if let Some(indent) = &self.indent {
            self.tracer.allow(indent.len().saturating_mul(depth))?;
            let line = format!("\n{}", indent.repeat(depth));
            self.put(out, &line);
        }
        Ok(())
    }

    fn string(&mut self, out: &mut Text, string: &str) -> Result<()> {
        let mut text = Text::default();
        self.tracer.append(&mut text, string)?;
        let is_json = self.form == Form::Json;
        let is_double = is_json || string.contains('\'') && !string.contains('"');
        let quote = if is_double { '"' } else { '\'' };
        let mut escaped = core::mem::take(&mut self.pending);
        escaped.push(quote);
        for run in &text.runs {
            let origin = run.piece().map_or(run.origin, |piece| Origin::Message(piece, self.form));
            for c in string[run.start..run.end].chars() {
                match c {
                    '\\' => escaped.push_str("\\\\"),
                    _ if c == quote => escaped.extend(['\\', c]),
                    ' '..='~' => escaped.push(c),
                    '\n' => escaped.push_str("\\n"),
                    '\r' => escaped.push_str("\\r"),
                    '\t' => escaped.push_str("\\t"),
                    _ if is_json => escape_for_json(&mut escaped, c, self.ascii_only),
                    _ => escape_for_python(&mut escaped, c),
                }
            }
            out.push(&escaped, origin);
            escaped.clear();
            self.origin = Some(origin);
        }
        escaped.push(quote);
        self.put(out, &escaped);
        Ok(())
    }
}

fn escape_for_json(out: &mut String, c: char, ascii_only: bool) {
    match c {
        '\x08' => out.push_str("\\b"),
        '\x0c' => out.push_str("\\f"),
        _ if c >= ' ' && !ascii_only => out.push(c),
        _ => {
            for unit in c.encode_utf16(&mut [0; 2]) {
                _ = write!(out, "\\u{unit:04x}");
            }
        }
    }
}

fn escape_for_python(out: &mut String, c: char) {
    // Rust deems the same characters printable. It also escapes a combining mark, if that is first.
    let pair = String::from_iter(['a', c]);
    let is_printable = pair.escape_debug().count() == 2;
    _ = match u32::from(c) {
        _ if is_printable => out.write_char(c),
        code @ ..=0xff => write!(out, "\\x{code:02x}"),
        code @ ..=0xffff => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

/// Python and Rust's `Debug` choose the same digits and notation, but `1e-5` is `1e-05` in Python.
fn float(number: f64) -> String {
    let spelled = format!("{number:?}");
    let exponent = |(digits, power): (&str, &str)| {
        Some(format!("{digits}e{:+03}", power.parse::<i32>().ok()?))
    };
    spelled.split_once('e').and_then(exponent).unwrap_or(spelled)
}

/// Sorts pairs by their first values, and keeps equals in order. A heap is far less code to download
/// than the standard sort.
pub fn sort_by_key(entries: &mut Vec<(Value, Value)>, descending: bool) {
    let mut heap = BinaryHeap::new();
    for (place, (key, item)) in entries.drain(..).enumerate() {
        heap.push((key, if descending { !place } else { place }, item));
    }
    while let Some((key, _, item)) = heap.pop() {
        entries.push((key, item));
    }
    if !descending {
        entries.reverse();
    }
}
