//! The head of a GGUF file: a list of keys and typed values, which the model's weights follow.
//!
//! Values stay as slices of the file, so no length that it states is ever allocated.

use crate::{
    Error, Result,
    error::{bail, error},
    limits::MAX_FILE_BYTES,
};
use alloc::vec::Vec;

pub const MAGIC: &[u8] = b"GGUF";

/// Real files have under a hundred.
const MAX_KEYS: usize = 1 << 16;

/// The types of value, by their numbers in a file.
pub mod kind {
    pub const U8: u32 = 0;
    pub const I8: u32 = 1;
    pub const U32: u32 = 4;
    pub const I32: u32 = 5;
    pub const F32: u32 = 6;
    pub const BOOL: u32 = 7;
    pub const STRING: u32 = 8;
    pub const ARRAY: u32 = 9;
}

/// The size of each type. Strings and arrays have none of their own.
const SIZES: [u8; 13] = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub key: &'a [u8],
    /// Of an array, that of its items.
    pub kind: u32,
    is_array: bool,
    pub bytes: &'a [u8],
}

pub struct Metadata<'a> {
    pub values: Vec<Value<'a>>,
    /// The bytes of the file that it takes.
    pub len: usize,
}

/// Why reading stopped.
enum Stop {
    /// The file goes on past what we have of it.
    Cut,
    Refused(Error),
}

struct Cursor<'a> {
    rest: &'a [u8],
    taken: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn take(&mut self, len: u64) -> core::result::Result<&'a [u8], Stop> {
        if len > (MAX_FILE_BYTES - self.taken) as u64 {
            return Err(too_large());
        }
        self.taken += len as usize;
        self.rest.split_off(..len as usize).ok_or(Stop::Cut)
    }

    /// A little-endian number of `len` bytes.
    #[inline(never)]
    fn number(&mut self, len: u64) -> core::result::Result<u64, Stop> {
        Ok(self.take(len)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn string(&mut self) -> core::result::Result<&'a [u8], Stop> {
        let len = self.number(8)?;
        self.take(len)
    }

    fn value(&mut self) -> core::result::Result<Value<'a>, Stop> {
        let (key, mut kind, mut count) = (self.string()?, self.number(4)? as u32, 1);
        let is_array = kind == kind::ARRAY;
        if is_array {
            (kind, count) = (self.number(4)? as u32, self.number(8)?);
        }
        let (start, taken) = (self.rest, self.taken);
        match SIZES.get(kind as usize) {
            Some(&size @ 1..) => _ = self.take(count.saturating_mul(size.into()))?,
            _ if kind != kind::STRING => return Err(damaged()),
            _ if count > MAX_FILE_BYTES as u64 / 8 => return Err(too_large()),
            _ => (0..count).try_for_each(|_| self.string().map(drop))?,
        }
        Ok(Value { key, kind, is_array, bytes: &start[..self.taken - taken] })
    }

    fn values(&mut self) -> core::result::Result<Vec<Value<'a>>, Stop> {
        let (magic, version) = (self.take(4)?, self.number(4)?);
        if magic != MAGIC || !matches!(version, 2 | 3) {
            let error =
                error!(Unsupported, "only little-endian GGUF of version 2 or 3 is supported");
            return Err(Stop::Refused(error));
        }
        let (_tensors, count) = (self.number(8)?, self.number(8)?);
        if count > MAX_KEYS as u64 {
            return Err(damaged());
        }
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.value()?);
        }
        Ok(values)
    }
}

#[cold]
fn damaged() -> Stop {
    Stop::Refused(error!(InvalidFile, "this GGUF file is damaged: get it again"))
}

#[cold]
fn too_large() -> Stop {
    let most = MAX_FILE_BYTES >> 20;
    Stop::Refused(error!(
        InvalidFile,
        "this GGUF file is damaged, or has over {most} MiB of metadata, the most allowed"
    ))
}

impl<'a> Metadata<'a> {
    /// Reads the start of a file. Gives `None` if the metadata goes on past `head`.
    pub fn read(head: &'a [u8]) -> Result<Option<Self>> {
        let mut cursor = Cursor { rest: head, taken: 0 };
        match cursor.values() {
            Ok(values) => Ok(Some(Self { values, len: cursor.taken })),
            Err(Stop::Cut) => Ok(None),
            Err(Stop::Refused(error)) => Err(error),
        }
    }

    /// The value whose key is `prefix` and then `name`, which must be of one of these kinds.
    #[inline(never)]
    pub fn get(
        &self,
        [prefix, name]: [&str; 2],
        kinds: &[u32],
        is_array: bool,
    ) -> Result<Option<Value<'a>>> {
        let is_named =
            |value: &&Value| value.key.strip_prefix(prefix.as_bytes()) == Some(name.as_bytes());
        let value = self.values.iter().find(is_named).copied();
        if value.is_some_and(|value| value.is_array != is_array || !kinds.contains(&value.kind)) {
            bail!(InvalidFile, "{prefix}{name} has a value of the wrong type");
        }
        Ok(value)
    }

    #[inline(never)]
    pub fn text(&self, key: [&str; 2]) -> Result<Option<&'a str>> {
        self.get(key, &[kind::STRING], false)?.and_then(|mut value| value.next()).transpose()
    }

    #[inline(never)]
    pub fn integer(&self, key: [&str; 2]) -> Result<Option<u32>> {
        Ok(self.get(key, &[kind::U32, kind::I32], false)?.and_then(|value| value.word(0)))
    }

    #[inline(never)]
    pub fn flag(&self, key: [&str; 2]) -> Result<Option<bool>> {
        Ok(self.get(key, &[kind::BOOL], false)?.map(|value| value.bytes != [0]))
    }
}

impl Value<'_> {
    /// An item of a type that has four bytes.
    pub fn word(&self, index: usize) -> Option<u32> {
        self.bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
    }
}

/// The items of a value whose kind is [`kind::STRING`].
impl<'a> Iterator for Value<'a> {
    type Item = Result<&'a str>;

    #[inline(never)]
    fn next(&mut self) -> Option<Self::Item> {
        let (len, rest) = self.bytes.split_first_chunk()?;
        let text;
        (text, self.bytes) = rest.split_at_checked(u64::from_le_bytes(*len) as usize)?;
        let key = || str::from_utf8(self.key).unwrap_or_default();
        Some(str::from_utf8(text).map_err(|_| error!(InvalidFile, "{} is not all UTF-8", key())))
    }
}
