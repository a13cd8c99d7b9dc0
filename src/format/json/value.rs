//! A JSON text as a tree.

use alloc::{borrow::Cow, vec::Vec};

/// Any JSON value. Strings without escapes borrow from the file.
#[derive(Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(&'a str),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Members<'a>),
}

/// The keys and values of an object, in the file's order.
pub type Members<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

/// The names that JSON has for the values of an enum. One table serves reader and writer.
pub type Names<T> = [(&'static str, T)];
