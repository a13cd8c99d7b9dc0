//! Follows each string of one rendering back to its origins.
//!
//! The template sees ordinary strings, so it behaves as it would anywhere. Their runs are kept
//! beside them, under the address of their bytes. A string that is not on record is
//! [`Origin::Data`], so nothing gains the template's authority by getting lost.

use super::call::{Result, too_large};
use crate::chat::text::{Origin, Run, Text};
use alloc::{
    sync::{Arc, Weak},
    vec::Vec,
};
use hashbrown::{HashMap, HashSet};
use minijinja::{State, Value};

/// The addresses of the strings in a template's source.
pub type Literals = HashSet<usize>;

/// Dead strings are forgotten no sooner than when the records hold so many bytes.
const FIRST_SWEEP: usize = 4 << 20;

/// What a record costs beside its string and runs.
const RECORD_BYTES: usize = 64;

#[derive(Debug)]
struct Record {
    /// Keeps the address from being used again.
    string: Weak<str>,
    runs: Vec<Run>,
    bytes: usize,
}

#[derive(Debug, Default)]
pub struct Tracer {
    literals: Arc<Literals>,
    records: HashMap<usize, Record>,
    held_bytes: usize,
    sweep_at: usize,
    /// The longest string that the template may make.
    pub max_bytes: usize,
    /// Where the template is writing now.
    pub output: Text,
    /// The outputs that wait for a macro or a captured block to end.
    pub suspended: Vec<Text>,
    /// Seconds since 1970, on the caller's clock.
    pub now: i64,
}

pub fn address(string: &str) -> usize {
    string.as_ptr().addr()
}

/// The tracer of the rendering that is under way.
pub fn tracer<'a>(state: &'a mut State) -> &'a mut Tracer {
    state.get_or_insert_extension_with(Tracer::default)
}

impl Tracer {
    pub fn new(literals: Arc<Literals>, max_bytes: usize, now: i64) -> Self {
        Self { literals, max_bytes, now, sweep_at: FIRST_SWEEP, ..Self::default() }
    }

    /// Refuses a string of `bytes` if that is too long.
    pub fn allow(&self, bytes: usize) -> Result<()> {
        if bytes > self.max_bytes { Err(too_large()) } else { Ok(()) }
    }

    /// Appends `string`, which a value holds, with its origins.
    pub fn append(&self, out: &mut Text, string: &str) -> Result<()> {
        self.allow(out.len() + string.len())?;
        match self.records.get(&address(string)) {
            Some(record) => out.append(string, &record.runs),
            None if self.literals.contains(&address(string)) => out.push(string, Origin::Template),
            None => out.push(string, Origin::Data),
        }
        Ok(())
    }

    /// A string that the template is given.
    pub fn input(&mut self, string: &str, origin: Origin) -> Value {
        let run = Run { start: 0, end: string.len(), origin, generated: false };
        self.record(string.into(), [run].into())
    }

    /// `text` as a value.
    pub fn value(&mut self, text: Text) -> Result<Value> {
        self.admit(&text)?;
        Ok(self.record(text.string.into(), text.runs))
    }

    /// `text` as what Jinja calls `Markup`, which escapes any plain string that is added to it.
    pub fn markup(&mut self, text: Text) -> Result<Value> {
        self.admit(&text)?;
        let value = Value::from_safe_string(text.string);
        if let Some(string) = value.to_str() {
            self.record(string, text.runs);
        }
        Ok(value)
    }

    fn admit(&mut self, text: &Text) -> Result<()> {
        if self.held_bytes > self.sweep_at {
            self.records.retain(|_, record| record.string.strong_count() > 0);
            self.held_bytes = self.records.values().map(|record| record.bytes).sum();
            self.sweep_at = FIRST_SWEEP.max(2 * self.held_bytes);
            self.allow(self.held_bytes / 4)?;
        }
        self.allow(text.len())
    }

    fn record(&mut self, string: Arc<str>, runs: Vec<Run>) -> Value {
        let bytes = RECORD_BYTES + string.len() + size_of_val(&runs[..]);
        self.held_bytes += bytes;
        let record = Record { string: Arc::downgrade(&string), runs, bytes };
        self.records.insert(address(&string), record);
        string.into()
    }
}
