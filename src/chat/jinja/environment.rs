//! Every filter, test and function that a template can name.

use super::{
    call::{Arguments, Builtin, Result, invalid, is_dict, is_list, wrong_kind},
    collections::{self, Generator, Method},
    date, format, helpers, operators, print,
    strings::{self, iterate},
    tracer::tracer,
};
use alloc::{format, string::ToString, vec::Vec};
use minijinja::{
    Environment, State, Value, functions, tests,
    value::{Rest, ValueKind, ValueOrKwargs},
};

/// Their names cannot be spelled in a template. The rendering remembers each by its place here.
pub const OPERATORS: [(&str, Builtin); 11] = [
    ("<start>", operators::start),
    ("<begin>", operators::begin_capture),
    ("<end>", operators::end_capture),
    ("<for>", operators::iterable),
    ("~", operators::concatenate),
    ("+", operators::add),
    ("*", operators::multiply),
    ("%", operators::remainder),
    (":", operators::slice),
    (".", operators::method_or_key),
    ("[]", operators::key_or_method),
];

/// The function that a `{% generation %}` block calls.
pub const GENERATION: &str = "_generation_block";

/// Each entry has all of a filter's names.
const FILTERS: &[(&str, Builtin)] = &[
    ("tojson", print::tojson),
    ("string", |state, all| match all.at(0) {
        string if string.as_str().is_some() => Ok(string.clone()),
        _ => operators::concatenate(state, all),
    }),
    ("safe", |state, all| print::text(state, all.at(0)).and_then(|it| tracer(state).markup(it))),
    ("e escape", |state, all| {
        strings::escape(state, all.at(0)).and_then(|text| tracer(state).markup(text))
    }),
    ("trim", |state, all| strings::method(state, "strip", all)),
    ("upper", |state, all| strings::method(state, "upper", all)),
    ("lower", |state, all| strings::method(state, "lower", all)),
    ("capitalize", |state, all| strings::method(state, "capitalize", all)),
    ("center", |state, all| strings::method(state, "center", all)),
    ("replace", |state, all| strings::method(state, "replace", all)),
    ("title", title),
    ("indent", strings::indent),
    ("truncate", strings::truncate),
    ("wordcount", |state, all| {
        let text = print::text(state, all.at(0))?.string;
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        Ok(words.filter(|word| !word.is_empty()).count().into())
    }),
    ("format", |state, all| match all.keywords {
        Some(keywords) => format::percent(state, all.at(0), core::slice::from_ref(keywords)),
        None => format::percent(state, all.at(0), all.positional.get(1..).unwrap_or_default()),
    }),
    ("join", |state, all| {
        let items = attributes(state, all, 2)?;
        let text = strings::join(state, &items, &all.given(1, "d").unwrap_or_default())?;
        tracer(state).value(text)
    }),
    ("d default", |_, all| match all.at(0) {
        value if value.is_undefined() || all.flag(2, "boolean") && !value.is_true() => {
            Ok(all.given(1, "default_value").unwrap_or("".into()))
        }
        value => Ok(value.clone()),
    }),
    ("count length", |_, all| match all.at(0) {
        value if value.is_undefined() => Ok(0.into()),
        value => value.len().map(Value::from).ok_or_else(|| wrong_kind("a sized value", value)),
    }),
    ("list", |state, all| iterate(state, all.at(0)).map(Value::from)),
    ("first", |state, all| Ok(iterate(state, all.at(0))?.into_iter().next().unwrap_or_default())),
    ("last", |state, all| Ok(iterate(state, all.at(0))?.pop().unwrap_or_default())),
    ("reverse", |state, all| {
        let backwards = [all.at(0).clone(), ().into(), ().into(), (-1).into()];
        operators::slice(state, Arguments::new(&backwards))
    }),
    ("batch", helpers::batch),
    ("slice", helpers::columns),
    ("float", |_, all| {
        Ok(to_float(all.at(0)).map(Value::from).or(all.given(1, "default")).unwrap_or(0.0.into()))
    }),
    ("int", |_, all| match all.at(0) {
        whole if whole.is_integer() => Ok(whole.clone()),
        other => {
            let truncated = to_float(other).map(|number| Value::from(number as i64));
            Ok(truncated.or(all.given(1, "default")).unwrap_or(0.into()))
        }
    }),
    ("abs", |state, all| {
        let sign = if *all.at(0) < 0.into() { -1 } else { 1 };
        operators::multiply(state, Arguments::new(&[all.at(0).clone(), sign.into()]))
    }),
    ("round", round),
    ("sum", |state, all| {
        let start = all.option(2, "start").unwrap_or(0.into());
        let items = attributes(state, all, 1)?;
        items.into_iter().try_fold(start, |sum, item| state.apply_filter("+", &[sum, item]))
    }),
    ("attr", |_, all| all.at(0).get_attr(all.string(1)?)),
    ("items", collections::dict_items),
    ("dictsort", collections::dictsort),
    ("sort", collections::sort),
    ("unique", collections::unique),
    ("groupby", collections::groupby),
    ("map", collections::map),
    ("min", |state, all| collections::extreme(state, all, false)),
    ("max", |state, all| collections::extreme(state, all, true)),
    ("select", |state, all| collections::select(state, all, false, true)),
    ("reject", |state, all| collections::select(state, all, false, false)),
    ("selectattr", |state, all| collections::select(state, all, true, true)),
    ("rejectattr", |state, all| collections::select(state, all, true, false)),
];

type Test = fn(&Value, &Value) -> bool;

const TESTS: &[(&str, Test)] = &[
    ("defined", |it, _| !it.is_undefined()),
    ("undefined", |it, _| it.is_undefined()),
    ("none", |it, _| it.is_none()),
    ("boolean", |it, _| it.kind() == ValueKind::Bool),
    ("true", |it, _| tests::is_true(it)),
    ("false", |it, _| tests::is_false(it)),
    ("number", |it, _| it.is_number() || it.kind() == ValueKind::Bool),
    ("integer", |it, _| it.is_integer()),
    ("float", |it, _| tests::is_float(it)),
    ("string", |it, _| it.as_str().is_some()),
    ("mapping", |it, _| is_dict(it)),
    ("iterable", |it, _| is_iterable(it)),
    ("sequence", |it, _| is_iterable(it) && it.downcast_object_ref::<Generator>().is_none()),
    ("callable", |it, _| it.downcast_object_ref::<Method>().is_some() || is_function(it)),
    ("escaped", |it, _| it.is_safe()),
    ("lower", |it, _| tests::is_lower(it)),
    ("upper", |it, _| tests::is_upper(it)),
    ("odd", |it, _| it.as_i64().is_some_and(|n| n % 2 != 0)),
    ("even", |it, _| it.as_i64().is_some_and(|n| n % 2 == 0)),
    ("divisibleby", tests::is_divisibleby),
    ("sameas", tests::is_sameas),
    ("== eq equalto", |a, b| a == b),
    ("!= ne", |a, b| a != b),
    ("< lt lessthan", |a, b| a < b),
    ("<= le", |a, b| a <= b),
    ("> gt greaterthan", |a, b| a > b),
    (">= ge", |a, b| a >= b),
];

const FUNCTIONS: &[(&str, Builtin)] = &[
    ("raise_exception", |_, all| Err(invalid(all.at(0).to_string()))),
    ("strftime_now", date::strftime_now),
    ("dict", collections::dict),
    ("joiner", helpers::joiner),
    ("cycler", helpers::cycler),
    (GENERATION, operators::generation),
];

pub fn environment() -> Environment<'static> {
    let adapt = |builtin: Builtin| {
        move |state: &mut State, Rest(all): Rest<ValueOrKwargs>| {
            let all: Vec<_> = all.into_iter().map(ValueOrKwargs::into_value).collect();
            builtin(state, Arguments::new(&all))
        }
    };
    let mut environment = Environment::empty();
    for &(names, filter) in OPERATORS.iter().chain(FILTERS) {
        names.split(' ').for_each(|name| environment.add_filter(name, adapt(filter)));
    }
    for &(names, test) in TESTS {
        let test = move |all: &[Value]| {
            let all = Arguments::new(all);
            test(all.at(0), all.at(1))
        };
        names.split(' ').for_each(|name| environment.add_test(name, test));
    }
    for &(name, function) in FUNCTIONS {
        environment.add_function(name, adapt(function));
    }
    environment.add_test("in", tests::is_in);
    environment.add_function("range", functions::range);
    environment.add_function("namespace", functions::namespace);
    environment.set_unknown_method_callback(collections::method);
    environment.set_formatter(|_, state, value| operators::emit(state, value));
    environment
}

/// Jinja's undefined value is an empty sequence.
fn is_iterable(value: &Value) -> bool {
    is_list(value) || is_dict(value) || value.as_str().is_some() || value.is_undefined()
}

fn is_function(value: &Value) -> bool {
    value.kind() == ValueKind::Plain
        || value.as_object().is_some_and(|object| object.type_name().ends_with("Macro"))
}

/// The subject's items, or what they have under the `attribute` that is the argument at `place`.
fn attributes(state: &mut State, arguments: Arguments, place: usize) -> Result<Vec<Value>> {
    let path = arguments.option(place, "attribute");
    let items = iterate(state, arguments.at(0))?;
    items.iter().map(|item| collections::attribute(item, path.as_ref())).collect()
}

/// Unlike the method, the filter starts a word only after a space, a hyphen or a bracket.
fn title(state: &mut State, arguments: Arguments) -> Result<Value> {
    let text = print::text(state, arguments.at(0))?;
    let starts_word =
        |before: Option<char>| before.is_none_or(|c| strings::is_space(c) || "-({[<".contains(c));
    tracer(state).value(strings::recase(&text, starts_word))
}

fn round(_: &mut State, arguments: Arguments) -> Result<Value> {
    let (value, digits) = (arguments.at(0), arguments.integer(1, "precision")?.unwrap_or(0));
    let (number, digits) = (f64::try_from(value.clone())?, u8::try_from(digits));
    let digits = digits.map_err(|_| invalid("round takes a precision from 0 to 255"))?;
    let scale = 10f64.powi(digits.into());
    Ok(match arguments.option(2, "method").as_ref().and_then(Value::as_str) {
        Some("ceil") => ((number * scale).ceil() / scale).into(),
        Some("floor") => ((number * scale).floor() / scale).into(),
        _ if value.is_integer() => value.clone(),
        // Printing rounds the exact value, and a tie to the even digit, as Python does.
        _ => format!("{number:.*}", digits.into()).parse().unwrap_or(number).into(),
    })
}

fn to_float(value: &Value) -> Option<f64> {
    match value.kind() {
        ValueKind::Bool => Some(value.is_true().into()),
        ValueKind::String => value.as_str()?.trim().parse().ok(),
        _ => value.clone().try_into().ok(),
    }
}
