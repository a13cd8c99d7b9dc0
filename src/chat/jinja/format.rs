//! Python's two kinds of format string, with widths and precisions.

use super::{
    call::{Arguments, Result, invalid, is_dict},
    print,
    tracer::tracer,
};
use crate::chat::text::{Origin, Text};
use alloc::{format, string::String};
use minijinja::{State, Value};

/// Appends `value` in a `style` such as `>8`, `03d` or `.2f`. With no `<` or `>` in that, it goes to
/// the right of its field if `is_right_aligned`.
fn push_styled(
    state: &mut State,
    out: &mut Text,
    value: &Value,
    style: &str,
    is_right_aligned: bool,
) -> Result<()> {
    let unknown = || invalid(format!("the format {style} is not supported"));
    let rest = style.strip_prefix(['<', '>', '-']).unwrap_or(style);
    let (sizes, kind) = rest.split_at(rest.find(['s', 'd', 'i', 'f']).unwrap_or(rest.len()));
    let (width, precision) = sizes.split_once('.').map_or((sizes, None), |(a, b)| (a, Some(b)));
    let size = |digits: &str| digits.parse::<u8>().map(usize::from).map_err(|_| unknown());
    let number = || f64::try_from(value.clone());
    let text = match (kind, precision.map(size).transpose()?) {
        ("" | "s", None) => print::text(state, value)?,
        ("d" | "i", None) => Text::new(&format!("{}", number()? as i64), Origin::Word),
        ("f", digits) => Text::new(&format!("{:.*}", digits.unwrap_or(6), number()?), Origin::Word),
        _ => return Err(unknown()),
    };
    let fill = if width.starts_with('0') { '0' } else { ' ' };
    let width = if width.is_empty() { 0 } else { size(width)? };
    let padding: String = (text.string.chars().count()..width).map(|_| fill).collect();
    let before = match style.as_bytes().first() {
        Some(b'>') => 0,
        Some(b'<' | b'-') => text.len(),
        _ if fill == '0' => usize::from(text.string.starts_with('-')),
        _ if is_right_aligned => 0,
        _ => text.len(),
    };
    out.append_range(&text, 0..before);
    out.push(&padding, Origin::Word);
    out.append_range(&text, before..text.len());
    tracer(state).allow(out.len())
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
        push_styled(state, &mut out, &value, style, value.is_number())?;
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
        push_styled(state, &mut out, &value, style.trim_end_matches('%'), true)?;
    }
    out.append_range(&pattern, copied..all.len());
    tracer(state).value(out)
}
