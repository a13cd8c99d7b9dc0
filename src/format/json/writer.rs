//! Builds JSON text.

use super::{
    number,
    value::{Names, Value},
};
use alloc::{string::String, vec::Vec};
use core::fmt::{self, Write};

/// Anything that can be written as a JSON value.
pub trait ToJson {
    fn write(&self, out: &mut String);

    fn to_json(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

/// An object under construction: its members so far, without the braces.
#[derive(Default)]
pub struct Object(String);

impl Object {
    /// Starts a component of tokenizer.json.
    #[inline(never)]
    pub fn typed(name: &str) -> Self {
        Self::default().with("type", &name)
    }

    #[inline(never)]
    pub fn add(&mut self, key: &str, value: &dyn ToJson) {
        if !self.0.is_empty() {
            self.0.push(',');
        }
        key.write(&mut self.0);
        self.0.push(':');
        value.write(&mut self.0);
    }

    #[inline(never)]
    pub fn with(mut self, key: &str, value: &dyn ToJson) -> Self {
        self.add(key, value);
        self
    }
}

/// JSON that is already written.
pub struct Verbatim(pub String);

impl Verbatim {
    /// A list of two.
    pub fn pair(first: &dyn ToJson, second: &dyn ToJson) -> Self {
        Self([first, second].to_json())
    }
}

/// Text from a file, fit for a message: in quotes, short, and with no control characters.
#[derive(Clone, Copy)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = &self.0[..self.0.floor_char_boundary(60)];
        write!(f, "{}{}", shown.to_json(), if shown.len() < self.0.len() { "…" } else { "" })
    }
}

/// The name that `names` has for `value`.
pub fn name_of<T: PartialEq>(names: &Names<T>, value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("", |(name, _)| name)
}

impl ToJson for Object {
    fn write(&self, out: &mut String) {
        let _ = write!(out, "{{{}}}", self.0);
    }
}

impl ToJson for Value<'_> {
    fn write(&self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(flag) => flag.write(out),
            Self::Number(digits) => out.push_str(digits),
            Self::Text(text) => text.write(out),
            Self::List(items) => items.write(out),
            Self::Object(members) => {
                let mut object = Object::default();
                members.iter().for_each(|(key, value)| object.add(key, value));
                object.write(out);
            }
        }
    }
}

impl ToJson for Verbatim {
    fn write(&self, out: &mut String) {
        out.push_str(&self.0);
    }
}

impl ToJson for str {
    fn write(&self, out: &mut String) {
        out.push('"');
        for c in self.chars() {
            let _ = match c {
                '"' | '\\' => write!(out, "\\{c}"),
                '\0'..' ' | '\x7F'..='\u{9F}' => write!(out, "\\u{:04x}", c as u32),
                _ => out.write_char(c),
            };
        }
        out.push('"');
    }
}

impl ToJson for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl ToJson for char {
    fn write(&self, out: &mut String) {
        self.encode_utf8(&mut [0; 4]).write(out);
    }
}

impl ToJson for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

impl ToJson for u32 {
    fn write(&self, out: &mut String) {
        let _ = write!(out, "{self}");
    }
}

impl ToJson for u8 {
    fn write(&self, out: &mut String) {
        u32::from(*self).write(out);
    }
}

impl ToJson for f64 {
    fn write(&self, out: &mut String) {
        out.push_str(&number::print(*self));
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: ToJson> ToJson for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                out.push(',');
            }
            item.write(out);
        }
        out.push(']');
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn write(&self, out: &mut String) {
        self.as_slice().write(out);
    }
}
