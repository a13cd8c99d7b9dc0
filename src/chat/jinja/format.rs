//! Python's two kinds of format string. Plain fields keep their origins; minijinja does the others.

use super::{
    call::{Arguments, Result, invalid, is_dict, too_large},
    print,
    tracer::tracer,
};
use crate::chat::text::{Origin, Text};
use alloc::format;
use minijinja::{
    State, Value,
    formatting::{self, FormatStyle},
};

const MAX_WIDTH_DIGITS: usize = 3;

fn push_styled(out: &mut Text, style: FormatStyle, field: &str, value: Value) -> Result<()> {
    // minijinja pads a field before its length can be checked.
    if field.split(|c: char| !c.is_ascii_digit()).any(|width| width.len() > MAX_WIDTH_DIGITS) {
        return Err(too_large());
    }
    let origin = if value.is_number() { Origin::Word } else { Origin::Data };
    out.push(&formatting::format(style, field, &[value])?, origin);
    Ok(())
}

fn malformed() -> minijinja::Error {
    invalid("a format string does not match its arguments")
}

/// `"<{}>".format(name)`
pub fn braces(state: &mut State, pattern: &Text, arguments: Arguments) -> Result<Text> {
    let all = &*pattern.string;
    let (mut out, mut copied, mut next) = (Text::default(), 0, 0usize..);
    while let Some(at) = all[copied..].find(['{', '}']).map(|at| copied + at) {
        if all[at + 1..].starts_with(&all[at..=at]) {
            out.append_range(pattern, copied..at + 1);
            copied = at + 2;
            continue;
        }
        out.append_range(pattern, copied..at);
        let (field, _) = all[at + 1..].split_once('}').ok_or_else(malformed)?;
        let (name, style) = field.split_once(':').unwrap_or((field, ""));
        let place = if name.is_empty() { next.next() } else { name.parse().ok() };
        let place = place.map_or(usize::MAX, |place| place.saturating_add(1));
        let value = arguments.given(place, name).ok_or_else(malformed)?;
        match style {
            "" => print::write(tracer(state), &mut out, &value)?,
            _ => push_styled(&mut out, FormatStyle::StrFormat, &format!("{{:{style}}}"), value)?,
        }
        copied = at + field.len() + 2;
    }
    out.append_range(pattern, copied..all.len());
    Ok(out)
}

/// `"<%s>" % name`
pub fn percent(state: &mut State, pattern: &Value, values: &[Value]) -> Result<Value> {
    let pattern = print::text(state, pattern)?;
    let all = &*pattern.string;
    let (mut out, mut copied, mut unused) = (Text::default(), 0, values.iter());
    while let Some(at) = all[copied..].find('%').map(|at| copied + at) {
        out.append_range(&pattern, copied..at);
        let field = &all[at + 1..];
        let named = field.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let rest = named.map_or(field, |(_, rest)| rest);
        let last =
            rest.find(|c: char| c.is_ascii_alphabetic() || c == '%').ok_or_else(malformed)?;
        copied = all.len() - rest.len() + last + 1;
        let style = &rest[..=last];
        let value = match (named, values) {
            _ if style == "%" => style.into(),
            (Some((name, _)), [dict]) if is_dict(dict) => dict.get_attr(name)?,
            _ => unused.next().ok_or_else(malformed)?.clone(),
        };
        match style {
            "s" | "%" => print::write(tracer(state), &mut out, &value)?,
            _ => push_styled(&mut out, FormatStyle::Printf, &format!("%{style}"), value)?,
        }
    }
    out.append_range(&pattern, copied..all.len());
    tracer(state).value(out)
}
