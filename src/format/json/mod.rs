//! JSON, read two ways: the bulk of a file is streamed through a [`Reader`], and the small rest
//! becomes a [`Value`] whose [`Field`]s can say where in the file they are.

mod field;
mod number;
mod reader;
mod scan;
mod writer;

use alloc::{borrow::Cow, vec::Vec};

pub use field::Field;
pub use reader::Reader;
pub use writer::{Object, ToJson, Verbatim, name_of};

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
