//! Typed access to a JSON tree, with errors that name the field.
//!
//! These are called from hundreds of places and never in a hot loop, so none is inlined.

use super::{
    number,
    value::{Names, Value},
    writer::{Quoted, ToJson},
};
use crate::{Error, Result, error::error};
use alloc::{string::String, vec::Vec};
use core::fmt;

/// A value and the way to it, such as `normalizer.normalizers[1].type`. What is absent is null.
#[derive(Clone, Copy)]
pub struct Field<'v, 'p> {
    value: Option<&'v Value<'v>>,
    path: Path<'p>,
    source: Source,
}

/// Where a tree comes from, for errors.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The file that is being read.
    Unnamed,
    File(&'static str),
    Option(&'static str),
}

#[derive(Clone, Copy)]
enum Path<'p> {
    Root,
    Key(&'p Path<'p>, &'p str),
    Index(&'p Path<'p>, usize),
}

impl<'v, 'p> Field<'v, 'p> {
    /// The top of a tree.
    pub fn new(value: &'v Value<'v>) -> Self {
        Self::of(Source::Unnamed, value)
    }

    /// The top of a tree from `source`.
    pub fn of(source: Source, value: &'v Value<'v>) -> Self {
        Self { value: Some(value), path: Path::Root, source }
    }

    /// The member `key` of the last of `layers` that states it.
    #[inline(never)]
    pub fn topmost(layers: &[Field<'v, '_>], key: &'p str) -> Self {
        let found = layers.iter().map(|layer| layer.get(key)).rfind(Field::is_stated);
        let source = found.map_or(Source::Unnamed, |field| field.source);
        Self {
            value: found.and_then(|field| field.value),
            path: Path::Key(&Path::Root, key),
            source,
        }
    }

    pub fn source(&self) -> Source {
        self.source
    }

    /// The member `key` of an object. Of two with one key the later counts.
    #[inline(never)]
    pub fn get<'q>(&'q self, key: &'q str) -> Field<'v, 'q> {
        let member = match self.value {
            Some(Value::Object(members)) => members.iter().rfind(|(name, _)| name == key),
            _ => None,
        };
        Field { value: member.map(|(_, value)| value), path: Path::Key(&self.path, key), ..*self }
    }

    /// The item at `index` of a list.
    #[inline(never)]
    pub fn at(&self, index: usize) -> Field<'v, '_> {
        let value = match self.value {
            Some(Value::List(items)) => items.get(index),
            _ => None,
        };
        Field { value, path: Path::Index(&self.path, index), ..*self }
    }

    /// The items of a list. Null has none.
    #[inline(never)]
    pub fn items(&self) -> Result<Vec<Field<'v, '_>>> {
        match self.value {
            Some(Value::List(items)) => Ok((0..items.len()).map(|index| self.at(index)).collect()),
            _ if self.is_null() => Ok(Vec::new()),
            _ => Err(self.expected("a list")),
        }
    }

    /// The members of an object. Null has none.
    #[inline(never)]
    pub fn members(&self) -> Result<Vec<(&'v str, Field<'v, '_>)>> {
        let member = |(key, value): &'v (_, _)| {
            let key: &str = AsRef::as_ref(key);
            (key, Field { value: Some(value), path: Path::Key(&self.path, key), ..*self })
        };
        match self.value {
            Some(Value::Object(members)) => Ok(members.iter().map(member).collect()),
            _ if self.is_null() => Ok(Vec::new()),
            _ => Err(self.expected("an object")),
        }
    }

    /// Whether the file has this field, if only as null.
    pub fn is_stated(&self) -> bool {
        self.value.is_some()
    }

    #[inline(never)]
    pub fn is_null(&self) -> bool {
        matches!(self.value, None | Some(Value::Null))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Some(Value::Object(_)))
    }

    /// What `read` makes of this field, unless it is null.
    pub fn optional<T>(&self, read: fn(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_null() { Ok(None) } else { read(self).map(Some) }
    }

    #[inline(never)]
    pub fn as_text(&self) -> Option<&'v str> {
        match self.value {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    #[inline(never)]
    pub fn text(&self) -> Result<&'v str> {
        self.as_text().ok_or_else(|| self.expected("a string"))
    }

    #[inline(never)]
    pub fn string(&self) -> Result<String> {
        self.text().map(String::from)
    }

    #[inline(never)]
    pub fn text_or(&self, default: &'v str) -> Result<&'v str> {
        if self.is_null() { Ok(default) } else { self.text() }
    }

    #[inline(never)]
    pub fn char(&self) -> Result<char> {
        self.text()?.parse().map_err(|_| self.expected("one character"))
    }

    #[inline(never)]
    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Some(&Value::Bool(flag)) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    #[inline(never)]
    pub fn flag_or(&self, default: bool) -> Result<bool> {
        if self.is_null() { Ok(default) } else { self.flag() }
    }

    #[inline(never)]
    pub fn float(&self) -> Result<f64> {
        let float = match self.value {
            Some(Value::Number(digits)) => number::parse(digits),
            _ => None,
        };
        float.ok_or_else(|| self.expected("a number"))
    }

    /// A whole number. One that is too large for `u32` means "no limit", and saturates.
    #[inline(never)]
    pub fn integer(&self) -> Result<u32> {
        match self.float()? {
            float if float >= 0.0 && libm::trunc(float) == float => Ok(float as u32),
            _ => Err(self.expected("a whole number that is not negative")),
        }
    }

    #[inline(never)]
    pub fn integer_or(&self, default: u32) -> Result<u32> {
        if self.is_null() { Ok(default) } else { self.integer() }
    }

    /// A type id, which is 0 unless stated.
    #[inline(never)]
    pub fn type_id(&self) -> Result<u8> {
        self.integer_or(0)?.try_into().map_err(|_| self.expected("at most 255"))
    }

    /// The value that this field names, in any letter case.
    pub fn one_of<T: Copy>(&self, names: &Names<T>) -> Result<T> {
        let text = self.text()?;
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(_, value)| value).ok_or_else(|| self.unsupported())
    }

    pub fn one_of_or<T: Copy>(&self, names: &Names<T>, default: T) -> Result<T> {
        if self.is_null() { Ok(default) } else { self.one_of(names) }
    }

    /// Says what this field should be.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let fault = if self.is_stated() { "" } else { "is missing: it " };
        let path = self.path;
        self.blame(match self.source {
            Source::Option(_) => error!(InvalidArgument, "{path} {fault}must be {what}"),
            _ => error!(InvalidFile, "{path} {fault}must be {what}"),
        })
    }

    /// Refuses the name that this field holds.
    #[cold]
    pub fn unsupported(&self) -> Error {
        let name = Quoted(self.as_text().unwrap_or_default());
        self.blame(error!(Unsupported, "{} is {name}, which is not supported", self.path))
    }

    /// Names the file or the option that this field is in as the cause of `error`.
    #[cold]
    pub fn blame(&self, error: Error) -> Error {
        match self.source {
            Source::Unnamed => error,
            Source::File(name) => error.in_file(name),
            Source::Option(name) => error.about_option(name),
        }
    }
}

impl ToJson for Field<'_, '_> {
    fn write(&self, out: &mut String) {
        self.value.write(out);
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) => f.write_str(key),
            Self::Key(parent, key) if key.bytes().all(|b| b == b'_' || b.is_ascii_alphabetic()) => {
                write!(f, "{parent}.{key}")
            }
            Self::Key(parent, key) => write!(f, "{parent}[{}]", Quoted(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
