//! The operators that can make a string, and the steps that write the output.
//!
//! [`program`](super::program) turns minijinja's instructions for them into calls of these.

use super::{
    call::{Arguments, Result, invalid, is_dict, is_list, items},
    collections::{DICT_METHODS, Method, STRING_METHODS},
    format, print, strings,
    tracer::{Tracer, tracer},
};
use crate::chat::text::Text;
use alloc::{format, vec::Vec};
use core::mem;
use minijinja::{
    State, Value,
    value::{Object, Tuple},
};
use std::sync::Mutex;

/// Carries the tracer, which knows the input, into a rendering.
#[derive(Debug)]
pub struct Handover(pub Mutex<Tracer>);

impl Object for Handover {}

pub fn start(state: &mut State, arguments: Arguments) -> Result<Value> {
    if let Some(Ok(mut given)) = arguments.at(0).downcast_object_ref().map(|Handover(it)| it.lock())
    {
        mem::swap(tracer(state), &mut given);
    }
    Ok(Value::UNDEFINED)
}

/// `{{ value }}`
pub fn emit(state: &mut State, value: &Value) -> Result<()> {
    let tracer = tracer(state);
    let mut output = mem::take(&mut tracer.output);
    let written = output.len();
    print::write(tracer, &mut output, value)?;
    let written = output.len() - written;
    tracer.output = output;
    // minijinja charges for output at this rate.
    state.consume_fuel(written as u64 / 64)
}

/// Diverts the output, for a macro or a block whose text is a value.
pub fn begin_capture(state: &mut State, _: Arguments) -> Result<Value> {
    let tracer = tracer(state);
    tracer.suspended.push(mem::take(&mut tracer.output));
    Ok(Value::UNDEFINED)
}

/// What was written meanwhile. If nothing was, the argument stands: a function returned it.
pub fn end_capture(state: &mut State, arguments: Arguments) -> Result<Value> {
    let tracer = tracer(state);
    let captured = mem::replace(&mut tracer.output, tracer.suspended.pop().unwrap_or_default());
    if captured.runs.is_empty() { Ok(arguments.at(0).clone()) } else { tracer.value(captured) }
}

/// `{% generation %}`, which has become a `{% call %}` of this.
pub fn generation(state: &mut State, arguments: Arguments) -> Result<Value> {
    let body = arguments.given(0, "caller").unwrap_or_default().call(state, &[])?;
    tracer(state).output.runs.iter_mut().for_each(|run| run.generated = true);
    Ok(body)
}

/// `a ~ b`
pub fn concatenate(state: &mut State, arguments: Arguments) -> Result<Value> {
    let text = strings::join(state, arguments.positional, &Value::UNDEFINED)?;
    tracer(state).value(text)
}

fn arithmetic(
    sign: char,
    arguments: Arguments,
    whole: fn(i64, i64) -> Option<i64>,
    fractional: fn(f64, f64) -> f64,
) -> Result<Value> {
    let number = |value: &Value| match value.kind() {
        minijinja::value::ValueKind::Bool => Value::from(i64::from(value.is_true())),
        _ => value.clone(),
    };
    let (a, b) = (number(arguments.at(0)), number(arguments.at(1)));
    let result = match (a.is_integer() && b.is_integer(), a.is_number() && b.is_number()) {
        (true, _) => a.as_i64().zip(b.as_i64()).and_then(|(a, b)| whole(a, b)).map(Value::from),
        (_, true) => Some(fractional(a.clone().try_into()?, b.clone().try_into()?).into()),
        _ => None,
    };
    result.ok_or_else(|| invalid(format!("cannot compute {} {sign} {}", a.kind(), b.kind())))
}

fn allow_items(state: &mut State, count: usize) -> Result<()> {
    tracer(state).allow(count.saturating_mul(size_of::<Value>()))
}

/// `values` as a tuple if `model` is one, or else as a list.
fn like(model: &Value, values: Vec<Value>) -> Value {
    if model.is_tuple() { Tuple::from(values).into() } else { values.into() }
}

/// `a + b`
pub fn add(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (a, b) = (arguments.at(0), arguments.at(1));
    if a.as_str().is_some() && b.as_str().is_some() {
        if !a.is_safe() && !b.is_safe() {
            return concatenate(state, arguments);
        }
        let (mut text, rest) = (strings::escape(state, a)?, strings::escape(state, b)?);
        text.append(&rest.string, &rest.runs);
        tracer(state).markup(text)
    } else if is_list(a) && is_list(b) {
        let mut values = items(a)?;
        values.extend(items(b)?);
        allow_items(state, values.len())?;
        Ok(like(a, values))
    } else {
        arithmetic('+', arguments, i64::checked_add, |a, b| a + b)
    }
}

/// `a * b`
pub fn multiply(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (a, b) = (arguments.at(0), arguments.at(1));
    let (unit, times) = if a.is_integer() { (b, a) } else { (a, b) };
    let Some((times, len)) = times.as_i64().zip(unit.len()) else {
        return arithmetic('*', arguments, i64::checked_mul, |a, b| a * b);
    };
    let times = if len == 0 { 0 } else { usize::try_from(times.max(0)).unwrap_or(usize::MAX) };
    if unit.as_str().is_none() {
        allow_items(state, len.saturating_mul(times))?;
        return Ok(like(unit, items(unit)?.into_iter().cycle().take(len * times).collect()));
    }
    let (mut text, tracer) = (Text::default(), tracer(state));
    tracer.allow(len.saturating_mul(times))?;
    (0..times).try_for_each(|_| print::write(tracer, &mut text, unit))?;
    tracer.value(text)
}

/// `a % b`. In Python a remainder has the sign of the divisor.
pub fn remainder(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (a, b) = (arguments.at(0), arguments.at(1));
    if a.as_str().is_some() {
        let values = if b.is_tuple() { items(b)? } else { [b.clone()].into() };
        return format::percent(state, a, &values);
    }
    let whole = |a: i64, b| a.checked_rem(b)?.checked_add(b)?.checked_rem(b);
    arithmetic('%', arguments, whole, |a, b| a - b * (a / b).floor())
}

/// `value[start:stop:step]`
pub fn slice(state: &mut State, arguments: Arguments) -> Result<Value> {
    let value = arguments.at(0);
    let len = value.len().filter(|_| !is_dict(value));
    let len = len.ok_or_else(|| invalid(format!("cannot slice {}", value.kind())))? as i64;
    let step = arguments.integer(3, "")?.unwrap_or(1);
    let (first, last) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let clamp = |index: i64| (if index < 0 { index + len } else { index }).clamp(first, last);
    let start = arguments.integer(1, "")?.map_or(if step > 0 { first } else { last }, clamp);
    let stop = arguments.integer(2, "")?.map_or(if step > 0 { last } else { first }, clamp);
    if step == 0 {
        return Err(invalid("a slice's step cannot be zero"));
    }
    if let (Some(all), 1) = (value.as_str(), step) {
        let [start, end] = [start, stop.max(start)].map(|at| strings::offset_of(all, at as usize));
        let text = print::text(state, value)?.slice(start..end);
        return tracer(state).value(text);
    }
    let all = strings::iterate(state, value)?;
    let places = core::iter::successors(Some(start), |place| place.checked_add(step));
    let places = places.take_while(|&place| if step > 0 { place < stop } else { place > stop });
    let chosen: Vec<_> = places.filter_map(|place| all.get(place as usize).cloned()).collect();
    if value.as_str().is_none() {
        return Ok(like(value, chosen));
    }
    let text = strings::join(state, &chosen, &Value::UNDEFINED)?;
    tracer(state).value(text)
}

/// `{% for item in value %}`
pub fn iterable(state: &mut State, arguments: Arguments) -> Result<Value> {
    match arguments.at(0) {
        value if value.as_object().is_some() => Ok(value.clone()),
        value => strings::iterate(state, value).map(Value::from),
    }
}

/// `owner.name`, for a name that may be a method's.
pub fn method_or_key(_: &mut State, arguments: Arguments) -> Result<Value> {
    let (owner, name) = (arguments.at(0).clone(), arguments.at(1).clone());
    // A namespace is a map to minijinja, but has only the attributes that it was given.
    let is_namespace = owner.as_object().is_some_and(|it| it.type_name().ends_with("Namespace"));
    let is_method = match owner.as_str() {
        Some(_) => STRING_METHODS.contains(&arguments.string(1)?),
        None => is_dict(&owner) && !is_namespace && DICT_METHODS.contains(&arguments.string(1)?),
    };
    match is_method {
        true => Ok(Value::from_object(Method { owner, name })),
        false => owner.get_item(&name),
    }
}

/// `owner["name"]`, for such a name.
pub fn key_or_method(state: &mut State, arguments: Arguments) -> Result<Value> {
    match arguments.at(0).get_item(arguments.at(1))? {
        missing if missing.is_undefined() => method_or_key(state, arguments),
        found => Ok(found),
    }
}
