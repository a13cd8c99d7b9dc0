//! Python's methods of dicts and lists, and Jinja's filters over them.

use super::{
    call::{Arguments, Result, invalid, is_dict, is_list, items, pairs, string, wrong_kind},
    print::sort_by_key,
    strings::{self, iterate},
};
use alloc::{string::String, sync::Arc, vec::Vec};
use minijinja::{
    ErrorKind, State, Value,
    value::{Enumerator, Object, ObjectRepr, Tuple},
};

/// What `dict.items` finds before a key of that name, and `dict["items"]` for want of one.
pub const DICT_METHODS: [&str; 5] = ["items", "keys", "values", "get", "copy"];

/// The methods by which templates tell a string from other values, as in `if x.strip is defined`.
pub const STRING_METHODS: [&str; 6] =
    ["strip", "split", "startswith", "endswith", "replace", "lower"];

/// A method that has not been called. Templates meet one by mistake, as in `if schema.items`.
#[derive(Debug)]
pub struct Method {
    pub owner: Value,
    pub name: Value,
}

impl Object for Method {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, state: &mut State, arguments: &[Value]) -> Result<Value> {
        method(state, &self.owner, string(&self.name)?, arguments)
    }

    fn render(self: &Arc<Self>, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "<built-in method {} of {} object>", self.name, self.owner.kind())
    }
}

/// What `select` and `map` give. Like any generator in Python, it is true even if it yields nothing.
#[derive(Debug)]
pub struct Generator(Vec<Value>);

impl Object for Generator {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.clone())
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

fn generator(values: Vec<Value>) -> Result<Value> {
    Ok(Value::from_object(Generator(values)))
}

fn tuple((key, value): (Value, Value)) -> Value {
    Tuple::from([key, value]).into()
}

/// Calls a method of any value. transformers' sandbox allows none that changes its owner.
pub fn method(state: &mut State, owner: &Value, name: &str, rest: &[Value]) -> Result<Value> {
    let all = [core::slice::from_ref(owner), rest].concat();
    let arguments = Arguments::new(&all);
    let wanted = arguments.at(1);
    match name {
        _ if owner.as_str().is_some() => strings::method(state, name, arguments),
        "get" if is_dict(owner) => {
            let found = owner.as_object().and_then(|dict| dict.get_value(wanted));
            Ok(found.or(arguments.given(2, "")).unwrap_or(().into()))
        }
        "items" if is_dict(owner) => Ok(pairs(owner).into_iter().map(tuple).collect()),
        "keys" if is_dict(owner) => Ok(items(owner)?.into()),
        "values" if is_dict(owner) => Ok(pairs(owner).into_iter().map(|pair| pair.1).collect()),
        "copy" if is_dict(owner) || is_list(owner) => Ok(owner.clone()),
        "count" if is_list(owner) => {
            Ok(iterate(state, owner)?.iter().filter(|item| *item == wanted).count().into())
        }
        "index" if is_list(owner) => {
            let place = iterate(state, owner)?.iter().position(|item| item == wanted);
            place.map(Value::from).ok_or_else(|| invalid("the value is not in the list"))
        }
        _ => Err(ErrorKind::UnknownMethod.into()),
    }
}

/// Follows a `path` such as `"function.name"`, if there is one.
pub fn attribute(item: &Value, path: Option<&Value>) -> Result<Value> {
    let Some(path) = path else { return Ok(item.clone()) };
    let Some(names) = path.as_str() else { return item.get_item(path) };
    names.split('.').try_fold(item.clone(), |value, name| match name.parse() {
        Ok(index) => value.get_item_by_index(index),
        Err(_) => value.get_attr(name),
    })
}

/// The items of a filter's subject. Jinja takes any false value for an empty list.
fn subject(state: &mut State, arguments: Arguments) -> Result<Vec<Value>> {
    if arguments.at(0).is_true() { iterate(state, arguments.at(0)) } else { Ok(Vec::new()) }
}

/// `select` and `reject`, also `by_attribute`.
pub fn select(state: &mut State, all: Arguments, by_attribute: bool, keeps: bool) -> Result<Value> {
    let path = by_attribute.then(|| all.at(1));
    let test = all.positional.get(1 + usize::from(by_attribute)..).unwrap_or_default();
    let mut kept = Vec::new();
    for item in subject(state, all)? {
        let value = attribute(&item, path)?;
        let passes = match test {
            [name, rest @ ..] => state.perform_test(string(name)?, &[&[value], rest].concat())?,
            [] => value.is_true(),
        };
        if passes == keeps {
            kept.push(item);
        }
    }
    generator(kept)
}

pub fn map(state: &mut State, arguments: Arguments) -> Result<Value> {
    let path = arguments.option(usize::MAX, "attribute");
    let mut mapped = Vec::new();
    for item in subject(state, arguments)? {
        mapped.push(match arguments.positional {
            [_, name, rest @ ..] => {
                let keywords = arguments.keywords.map(core::slice::from_ref).unwrap_or_default();
                state.apply_filter(string(name)?, &[&[item], rest, keywords].concat())?
            }
            _ => Some(attribute(&item, path.as_ref())?)
                .filter(|value| !value.is_undefined())
                .or(arguments.option(usize::MAX, "default"))
                .unwrap_or_default(),
        });
    }
    generator(mapped)
}

fn folded(key: Value, case_sensitive: bool) -> Value {
    let lower = |key: &str| key.chars().flat_map(char::to_lowercase).collect::<String>().into();
    key.as_str().filter(|_| !case_sensitive).map(lower).unwrap_or(key)
}

/// Each item after its key. `case_sensitive` is the argument at `place`, and `attribute` the next.
fn keyed(state: &mut State, arguments: Arguments, place: usize) -> Result<Vec<(Value, Value)>> {
    let case_sensitive = arguments.flag(place, "case_sensitive");
    let path = arguments.option(place + 1, "attribute");
    let with_key = |item| Ok((folded(attribute(&item, path.as_ref())?, case_sensitive), item));
    iterate(state, arguments.at(0))?.into_iter().map(with_key).collect()
}

fn sorted(mut entries: Vec<(Value, Value)>, descending: bool) -> Value {
    sort_by_key(&mut entries, descending);
    entries.into_iter().map(|(_, item)| item).collect()
}

pub fn sort(state: &mut State, arguments: Arguments) -> Result<Value> {
    Ok(sorted(keyed(state, arguments, 2)?, arguments.flag(1, "reverse")))
}

/// `min`, or else `max`.
pub fn extreme(state: &mut State, arguments: Arguments, is_max: bool) -> Result<Value> {
    sorted(keyed(state, arguments, 1)?, is_max).get_item_by_index(0)
}

pub fn unique(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (mut seen, mut kept) = (Vec::new(), Vec::new());
    for (key, item) in keyed(state, arguments, 1)? {
        state.consume_fuel(seen.len() as u64 / 4)?;
        if !seen.contains(&key) {
            seen.push(key);
            kept.push(item);
        }
    }
    generator(kept)
}

/// A key and its items, which are also named `grouper` and `list`.
#[derive(Debug)]
struct Group([Value; 2]);

impl Object for Group {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let named = ["grouper", "list"].iter().position(|&name| key.as_str() == Some(name));
        self.0.get(named.or(key.as_usize())?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(2)
    }
}

pub fn groupby(state: &mut State, arguments: Arguments) -> Result<Value> {
    let path = arguments.option(1, "attribute");
    let mut entries = Vec::new();
    for item in iterate(state, arguments.at(0))? {
        let key = attribute(&item, path.as_ref())?;
        entries.push((folded(key, arguments.flag(3, "case_sensitive")), item));
    }
    sort_by_key(&mut entries, false);
    let group = |same: &[(Value, Value)]| {
        let members = same.iter().map(|(_, item)| item.clone()).collect();
        Ok(Value::from_object(Group([attribute(&same[0].1, path.as_ref())?, members])))
    };
    entries.chunk_by(|a, b| a.0 == b.0).map(group).collect::<Result<Vec<_>>>().map(Value::from)
}

fn dict_pairs(dict: &Value) -> Result<Vec<(Value, Value)>> {
    if is_dict(dict) { Ok(pairs(dict)) } else { Err(wrong_kind("a dict", dict)) }
}

pub fn dict_items(_: &mut State, arguments: Arguments) -> Result<Value> {
    match arguments.at(0) {
        dict if dict.is_undefined() => generator(Vec::new()),
        dict => generator(dict_pairs(dict)?.into_iter().map(tuple).collect()),
    }
}

pub fn dictsort(_: &mut State, arguments: Arguments) -> Result<Value> {
    let by_value = arguments.option(2, "by").is_some_and(|by| by.as_str() == Some("value"));
    let with_key = |pair: (Value, Value)| {
        let key = if by_value { &pair.1 } else { &pair.0 };
        (folded(key.clone(), arguments.flag(1, "case_sensitive")), tuple(pair))
    };
    let entries = dict_pairs(arguments.at(0))?.into_iter().map(with_key).collect();
    Ok(sorted(entries, arguments.flag(3, "reverse")))
}

/// `dict(other, key=value)`, where `other` is a dict or a list of pairs.
pub fn dict(_: &mut State, arguments: Arguments) -> Result<Value> {
    let mut entries = Vec::new();
    for source in arguments.positional.iter().chain(arguments.keywords) {
        if is_dict(source) {
            entries.extend(pairs(source));
            continue;
        }
        for pair in items(source)? {
            entries.push((pair.get_item_by_index(0)?, pair.get_item_by_index(1)?));
        }
    }
    Ok(Value::from_pairs(entries))
}
