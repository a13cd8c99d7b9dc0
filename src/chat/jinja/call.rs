//! How filters, functions and methods get their arguments, and how they fail.

use alloc::{format, string::String, vec::Vec};
use minijinja::{Error, ErrorKind, State, Value, value::ValueKind};

pub type Result<T> = core::result::Result<T, Error>;

/// One signature serves them all, so that minijinja's glue is compiled once.
pub type Builtin = fn(&mut State, Arguments) -> Result<Value>;

pub fn invalid(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, reason.into())
}

pub fn wrong_kind(wanted: &str, value: &Value) -> Error {
    invalid(format!("expected {wanted}, not {}", value.kind()))
}

pub fn too_large() -> Error {
    ErrorKind::WriteFailure.into()
}

/// A call's arguments. The value that a filter or a method is applied to is the first.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub positional: &'a [Value],
    pub keywords: Option<&'a Value>,
}

impl<'a> Arguments<'a> {
    pub fn new(all: &'a [Value]) -> Self {
        match all {
            [positional @ .., last] if last.is_kwargs() => {
                Self { positional, keywords: Some(last) }
            }
            positional => Self { positional, keywords: None },
        }
    }

    /// The argument at `place`, which is undefined if it was left out.
    pub fn at(self, place: usize) -> &'a Value {
        static MISSING: Value = Value::UNDEFINED;
        self.positional.get(place).unwrap_or(&MISSING)
    }

    /// The argument that is at `place` or has this `name`, unless it is none.
    pub fn option(self, place: usize, name: &str) -> Option<Value> {
        self.given(place, name).filter(|value| !value.is_none())
    }

    /// The same, even if it is none.
    pub fn given(self, place: usize, name: &str) -> Option<Value> {
        let named = || self.keywords?.get_attr(name).ok().filter(|value| !value.is_undefined());
        self.positional.get(place).cloned().or_else(named)
    }

    pub fn flag(self, place: usize, name: &str) -> bool {
        self.option(place, name).is_some_and(|value| value.is_true())
    }

    pub fn integer(self, place: usize, name: &str) -> Result<Option<i64>> {
        let whole = |value: Value| value.as_i64().ok_or_else(|| wrong_kind("an integer", &value));
        self.option(place, name).map(whole).transpose()
    }

    pub fn string(self, place: usize) -> Result<&'a str> {
        string(self.at(place))
    }
}

pub fn string(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| wrong_kind("a string", value))
}

pub fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
}

pub fn is_dict(value: &Value) -> bool {
    value.kind() == ValueKind::Map
}

/// The items of a list, or the keys of a dict.
pub fn items(value: &Value) -> Result<Vec<Value>> {
    if value.is_none() {
        return Err(wrong_kind("something to iterate over", value));
    }
    Ok(value.try_iter()?.collect())
}

/// The keys and values of a dict.
pub fn pairs(value: &Value) -> Vec<(Value, Value)> {
    value.as_object().and_then(|dict| dict.try_iter_pairs()).map(Vec::from_iter).unwrap_or_default()
}
