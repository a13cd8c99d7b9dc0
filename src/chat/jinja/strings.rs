//! Python's string methods and Jinja's string filters. Each keeps the origins of what it keeps.

use super::{
    call::{Arguments, Result, invalid, is_list, items, string},
    format, print,
    tracer::tracer,
};
use crate::chat::text::{Origin, Text};
use alloc::{string::String, vec::Vec};
use core::ops::Range;
use minijinja::{ErrorKind, State, Value};

/// Python's whitespace has four separators more than Unicode's.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

/// Calls the method `name` on `str()` of the first argument.
pub fn method(state: &mut State, name: &str, arguments: Arguments) -> Result<Value> {
    if let Some(answer) = arguments.at(0).as_str().and_then(|all| question(all, name, arguments)) {
        return answer;
    }
    let text = print::text(state, arguments.at(0))?;
    let all = &*text.string;
    let result = match name {
        "strip" | "lstrip" | "rstrip" => text.slice(strip(all, name, arguments)?),
        "removeprefix" => {
            let rest = all.strip_prefix(arguments.string(1)?).unwrap_or(all);
            text.slice(range_of(rest, all))
        }
        "removesuffix" => {
            text.slice(0..all.strip_suffix(arguments.string(1)?).unwrap_or(all).len())
        }
        "upper" => recase(&text, |_| true),
        "lower" | "casefold" => recase(&text, |_| false),
        "capitalize" => recase(&text, |before| before.is_none()),
        "title" => recase(&text, |before| !before.is_some_and(is_cased)),
        "ljust" | "rjust" | "center" | "zfill" => pad(state, &text, name, arguments)?,
        "replace" => replace(state, &text, arguments)?,
        "join" => {
            let items = iterate(state, arguments.at(1))?;
            items.iter().try_for_each(|item| string(item).map(drop))?;
            join(state, &items, arguments.at(0))?
        }
        "format" => format::braces(state, &text, arguments)?,
        "split" | "rsplit" => return list(state, &text, split(all, name == "rsplit", arguments)?),
        "splitlines" => return list(state, &text, lines(all, arguments.flag(1, "keepends"))),
        "partition" | "rpartition" => {
            let separator = arguments.string(1)?;
            let found = match name {
                "partition" => all.find(separator).ok_or(all.len()),
                _ => all.rfind(separator).ok_or(0),
            };
            let (start, end) = found.map_or_else(|at| (at, at), |at| (at, at + separator.len()));
            return list(state, &text, [0..start, start..end, end..all.len()].into());
        }
        _ => return Err(ErrorKind::UnknownMethod.into()),
    };
    tracer(state).value(result)
}

/// The methods that make no text.
fn question(all: &str, name: &str, arguments: Arguments) -> Option<Result<Value>> {
    let each = |test: fn(char) -> bool| !all.is_empty() && all.chars().all(test);
    let is_only = |case: fn(char) -> bool| {
        all.chars().any(case) && all.chars().all(|c| case(c) || !is_cased(c))
    };
    Some(Ok(Value::from(match name {
        "isspace" => each(is_space),
        "isalpha" => each(char::is_alphabetic),
        "isalnum" => each(char::is_alphanumeric),
        "isdigit" | "isdecimal" | "isnumeric" => each(char::is_numeric),
        "isascii" => all.is_ascii(),
        "islower" => is_only(char::is_lowercase),
        "isupper" => is_only(char::is_uppercase),
        "startswith" | "endswith" | "count" | "find" | "rfind" | "index" | "rindex" => {
            return Some(search(all, name, arguments));
        }
        _ => return None,
    })))
}

fn search(all: &str, name: &str, arguments: Arguments) -> Result<Value> {
    let offset = |index: i64| {
        let from_start = if index < 0 { index + all.chars().count() as i64 } else { index };
        offset_of(all, usize::try_from(from_start).unwrap_or(0))
    };
    let start = arguments.integer(2, "")?.map_or(0, offset);
    let end = arguments.integer(3, "")?.map_or(all.len(), offset);
    let within = &all[start..end.max(start)];
    if name.ends_with("with") {
        let wanted = arguments.at(1);
        let choices = if is_list(wanted) { items(wanted)? } else { [wanted.clone()].into() };
        let mut is_found = false;
        for choice in &choices {
            is_found |= match name {
                "startswith" => within.starts_with(string(choice)?),
                _ => within.ends_with(string(choice)?),
            };
        }
        return Ok(is_found.into());
    }
    let needle = arguments.string(1)?;
    let found = match name {
        "count" => return Ok(within.matches(needle).count().into()),
        "find" | "index" => within.find(needle),
        _ => within.rfind(needle),
    };
    match found {
        Some(at) => Ok(all[..start + at].chars().count().into()),
        None if name.ends_with("find") => Ok((-1).into()),
        None => Err(invalid("substring not found")),
    }
}

/// Where the character with this `index` starts.
pub fn offset_of(all: &str, index: usize) -> usize {
    all.char_indices().nth(index).map_or(all.len(), |(at, _)| at)
}

/// Where `part`, a slice of `all`, lies in it.
fn range_of(part: &str, all: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - all.as_ptr().addr();
    start..start + part.len()
}

pub fn characters(all: &str) -> Vec<Range<usize>> {
    all.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect()
}

fn list(state: &mut State, text: &Text, ranges: Vec<Range<usize>>) -> Result<Value> {
    let mut values = Vec::new();
    for range in ranges {
        values.push(tracer(state).value(text.slice(range))?);
    }
    Ok(values.into())
}

/// What a loop over `value` yields: of a string, its characters.
pub fn iterate(state: &mut State, value: &Value) -> Result<Vec<Value>> {
    let values = match value.as_str() {
        Some(all) => {
            let text = print::text(state, value)?;
            items(&list(state, &text, characters(all))?)
        }
        None => items(value),
    }?;
    state.consume_fuel(values.len() as u64)?;
    Ok(values)
}

fn strip(all: &str, name: &str, arguments: Arguments) -> Result<Range<usize>> {
    let set = arguments.option(1, "chars");
    let set = set.as_ref().map(string).transpose()?;
    let is_stripped = |c| set.map_or(is_space(c), |set| set.contains(c));
    let rest = if name == "rstrip" { all } else { all.trim_start_matches(is_stripped) };
    Ok(range_of(if name == "lstrip" { rest } else { rest.trim_end_matches(is_stripped) }, all))
}

/// `is_upper` chooses each character's case by the one before it.
pub fn recase(text: &Text, is_upper: fn(Option<char>) -> bool) -> Text {
    text.map(&|out, c, before| match is_upper(before) {
        true => out.extend(c.to_uppercase()),
        false => out.extend(c.to_lowercase()),
    })
}

fn pad(state: &mut State, text: &Text, name: &str, arguments: Arguments) -> Result<Text> {
    let width = usize::try_from(arguments.integer(1, "width")?.unwrap_or(80)).unwrap_or(0);
    tracer(state).allow(width)?;
    let missing = width.saturating_sub(text.string.chars().count());
    let fill = arguments.at(2).as_str().unwrap_or(if name == "zfill" { "0" } else { " " });
    let fill = &fill[..offset_of(fill, 1)];
    let before = match name {
        "ljust" => 0,
        "center" => missing / 2 + (missing & width & 1),
        _ => missing,
    };
    let mut out = Text::new(&fill.repeat(before), Origin::Word);
    out.append(&text.string, &text.runs);
    out.push(&fill.repeat(missing - before), Origin::Word);
    Ok(out)
}

/// How often to split or replace. A negative number sets no limit.
fn limit(given: Option<i64>) -> usize {
    given.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

fn replace(state: &mut State, text: &Text, arguments: Arguments) -> Result<Text> {
    let old = print::text(state, &arguments.given(1, "old").unwrap_or_default())?.string;
    let new = print::text(state, &arguments.given(2, "new").unwrap_or_default())?;
    // An escape such as `&lt;` belongs to whoever wrote the `<`. A new tag is the template's own.
    let is_tag = new.string.starts_with(['<', '[']) && !old.contains(&new.string);
    let (mut out, mut copied) = (Text::default(), 0);
    for (at, _) in text.string.match_indices(&*old).take(limit(arguments.integer(3, "count")?)) {
        out.append_range(text, copied..at);
        let replaced = text.runs_touching(at..at).last().filter(|_| !is_tag);
        match replaced {
            Some(run) => out.push(&new.string, run.origin),
            None => out.append(&new.string, &new.runs),
        }
        tracer(state).allow(out.len())?;
        copied = at + old.len();
    }
    out.append_range(text, copied..text.len());
    Ok(out)
}

pub fn join(state: &mut State, items: &[Value], separator: &Value) -> Result<Text> {
    let (mut out, tracer) = (Text::default(), tracer(state));
    for (i, item) in items.iter().enumerate() {
        if i > 0 {
            print::write(tracer, &mut out, separator)?;
        }
        print::write(tracer, &mut out, item)?;
    }
    Ok(out)
}

fn split(all: &str, from_end: bool, arguments: Arguments) -> Result<Vec<Range<usize>>> {
    let most = limit(arguments.integer(2, "maxsplit")?).saturating_add(1);
    let separator = arguments.option(1, "sep");
    let mut pieces: Vec<_> = match separator.as_ref().map(string).transpose()? {
        Some("") => return Err(invalid("empty separator")),
        Some(separator) if from_end => all.rsplitn(most, separator).collect(),
        Some(separator) => all.splitn(most, separator).collect(),
        None => return Ok(words(all, from_end, most)),
    };
    if from_end {
        pieces.reverse();
    }
    Ok(pieces.into_iter().map(|piece| range_of(piece, all)).collect())
}

/// The runs between whitespace. Where there are more than `most`, the last is all that is left.
pub fn words(all: &str, from_end: bool, most: usize) -> Vec<Range<usize>> {
    let words = all.split(is_space).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(|word| range_of(word, all)).collect();
    if words.len() >= most && from_end {
        words.drain(..words.len() - most);
        words[0].start = 0;
    } else if words.len() >= most {
        words.truncate(most);
        words[most - 1].end = all.len();
    }
    words
}

fn lines(all: &str, keeps_ends: bool) -> Vec<Range<usize>> {
    let is_break =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < all.len() {
        let end = all[start..].find(is_break).map_or(all.len(), |at| start + at);
        let rest = &all[end..];
        let next = end + if rest.starts_with("\r\n") { 2 } else { offset_of(rest, 1) };
        lines.push(start..if keeps_ends { next } else { end });
        start = next;
    }
    lines
}

pub fn indent(state: &mut State, arguments: Arguments) -> Result<Value> {
    let mut text = print::text(state, arguments.at(0))?;
    text.push("\n", Origin::Word);
    let width = arguments.option(1, "width").unwrap_or(4.into());
    let spaces = width.as_usize().unwrap_or(0);
    tracer(state).allow(spaces)?;
    let margin = width.as_str().map_or_else(|| " ".repeat(spaces), String::from);
    let mut out = Text::default();
    for (i, line) in lines(&text.string, false).into_iter().enumerate() {
        let (before, is_indented) = match i {
            0 => ("", arguments.flag(2, "first")),
            _ => ("\n", !line.is_empty() || arguments.flag(3, "blank")),
        };
        out.push(before, Origin::Word);
        out.push(if is_indented { &margin } else { "" }, Origin::Word);
        out.append_range(&text, line);
        tracer(state).allow(out.len())?;
    }
    tracer(state).value(out)
}

pub fn truncate(state: &mut State, arguments: Arguments) -> Result<Value> {
    let text = print::text(state, arguments.at(0))?;
    let length = limit(arguments.integer(1, "length")?.or(Some(255)));
    let leeway = limit(arguments.integer(4, "leeway")?.or(Some(5)));
    if text.string.chars().count() <= length.saturating_add(leeway) {
        return tracer(state).value(text);
    }
    let ending = print::text(state, &arguments.option(3, "end").unwrap_or("...".into()))?;
    let room = length.saturating_sub(ending.string.chars().count());
    let head = &text.string[..offset_of(&text.string, room)];
    let last_space = head.rfind(' ').filter(|_| !arguments.flag(2, "killwords"));
    let mut out = text.slice(0..last_space.unwrap_or(head.len()));
    out.append(&ending.string, &ending.runs);
    tracer(state).value(out)
}

/// `value` as HTML, unless it is `Markup` already.
pub fn escape(state: &mut State, value: &Value) -> Result<Text> {
    let text = print::text(state, value)?;
    if value.is_safe() {
        return Ok(text);
    }
    Ok(text.map(&|out, c, _| match c {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '\'' => out.push_str("&#39;"),
        '"' => out.push_str("&#34;"),
        _ => out.push(c),
    }))
}
