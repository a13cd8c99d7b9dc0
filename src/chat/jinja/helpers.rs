//! Jinja's aids to laying out a list: in rows, in columns, with separators and in rotation.

use super::{
    call::{Arguments, Result, wrong_kind},
    strings::iterate,
    tracer::tracer,
};
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use minijinja::{
    ErrorKind, State, Value,
    value::{Object, ObjectRepr},
};

/// The subject's items and the size that follows it.
fn items_and_size(state: &mut State, arguments: Arguments) -> Result<(Vec<Value>, usize)> {
    let size = arguments.at(1).as_usize().filter(|&size| size > 0);
    let size = size.ok_or_else(|| wrong_kind("a positive integer", arguments.at(1)))?;
    tracer(state).allow(size.saturating_mul(size_of::<Value>()))?;
    Ok((iterate(state, arguments.at(0))?, size))
}

/// `batch`: rows of one length.
pub fn batch(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (mut items, length) = items_and_size(state, arguments)?;
    if let Some(fill) = arguments.option(2, "fill_with") {
        items.resize(items.len().next_multiple_of(length), fill);
    }
    Ok(items.chunks(length).map(Value::from).collect())
}

/// `slice`: a number of columns, of which the first take what is left over.
pub fn columns(state: &mut State, arguments: Arguments) -> Result<Value> {
    let (items, count) = items_and_size(state, arguments)?;
    let (height, taller) = (items.len() / count, items.len() % count);
    let start = |column: usize| column * height + column.min(taller);
    let column = |column: usize| {
        let fill = arguments.option(2, "fill_with").filter(|_| column >= taller);
        items[start(column)..start(column + 1)].iter().cloned().chain(fill).collect::<Value>()
    };
    Ok((0..count).map(column).collect())
}

/// Gives its values in turn: a `cycler` round and round, and a `joiner` staying at the last.
#[derive(Debug)]
struct Rota {
    values: Vec<Value>,
    turn: AtomicUsize,
}

impl Rota {
    fn at(&self, turn: usize) -> Option<Value> {
        self.values.get(turn.checked_rem(self.values.len())?).cloned()
    }
}

impl Object for Rota {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.at(self.turn.load(Relaxed)).filter(|_| key.as_str() == Some("current"))
    }

    fn call(self: &Arc<Self>, _: &mut State, _: &[Value]) -> Result<Value> {
        Ok(self.at(self.turn.swap(1, Relaxed)).unwrap_or_default())
    }

    fn call_method(self: &Arc<Self>, _: &mut State, name: &str, _: &[Value]) -> Result<Value> {
        match name {
            "next" => Ok(self.at(self.turn.fetch_add(1, Relaxed)).unwrap_or_default()),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}

pub fn cycler(_: &mut State, arguments: Arguments) -> Result<Value> {
    Ok(Value::from_object(Rota { values: arguments.positional.into(), turn: 0.into() }))
}

pub fn joiner(state: &mut State, arguments: Arguments) -> Result<Value> {
    let separator = arguments.given(0, "sep").unwrap_or(", ".into());
    cycler(state, Arguments::new(&["".into(), separator]))
}
