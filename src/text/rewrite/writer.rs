//! One pass over a text, from left to right. What the pass does not mention is kept.

use super::edit::Edit;
use crate::{
    Error, Result, error::bail, limits::MAX_TEXT_BYTES, reserve::TryGrow, text::utf8::char_len,
};
use alloc::vec::Vec;
use core::ops::Range;
use wide::u8x16;

/// A stage can multiply the length of a text, so its output needs a limit of its own.
const MAX_OUTPUT_BYTES: usize = 2 * MAX_TEXT_BYTES;

/// In wasm a `memcpy` is a call into the host, so short copies take this many bytes blindly.
const BLIND_COPY: usize = 32;

/// The output of a pass.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    /// UTF-8 up to `len`, and then room. It is whole lanes of 16 bytes.
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    #[inline]
    pub fn as_str(&self) -> &str {
        // SAFETY: only this file writes `bytes` or moves `len`. It appends whole strings, goes back
        // only to a length that it had before, and changes only ASCII to ASCII.
        unsafe { core::str::from_utf8_unchecked(&self.bytes[..self.len]) }
    }

    fn grow(&mut self, needed: usize) -> Result<()> {
        if needed > MAX_OUTPUT_BYTES {
            let most = MAX_OUTPUT_BYTES >> 20;
            bail!(LimitExceeded, "the text grows past {most} MiB as it is normalised; split it up");
        }
        let len = (needed + needed / 4 + BLIND_COPY).next_multiple_of(16);
        self.bytes.try_reserve_exact(len.saturating_sub(self.bytes.len()))?;
        self.bytes.resize(len, 0);
        Ok(())
    }
}

/// A string of up to seven bytes, with its length in the eighth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Short([u8; 8]);

impl Short {
    pub fn new(text: &str) -> Option<Self> {
        let mut bytes = [0; 8];
        bytes[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        bytes[7] = text.len() as u8;
        Some(Self(bytes))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0[7].into()
    }
}

impl From<char> for Short {
    #[inline(never)]
    fn from(c: char) -> Self {
        let mut bytes = [0; 8];
        bytes[7] = c.encode_utf8(&mut bytes).len() as u8;
        Self(bytes)
    }
}

pub struct Writer<'a> {
    /// The input.
    pub text: &'a str,
    /// Room for the pass's own use, empty at first.
    pub notes: &'a mut Vec<u32>,
    out: &'a mut Buffer,
    edits: &'a mut Vec<Edit>,
    first_edit: usize,
    /// Edits that start before this are recorded.
    tracked: usize,
    /// The output stands for the input up to here.
    read: usize,
    /// The length of the output before the latest change, if there has been one.
    before_change: Option<usize>,
    /// Where the input stood when [`put`](Self::put) last inserted a character.
    inserted_at: Option<usize>,
    /// Why the output is incomplete.
    failure: Option<Error>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        text: &'a str,
        out: &'a mut Buffer,
        edits: &'a mut Vec<Edit>,
        tracked: usize,
        notes: &'a mut Vec<u32>,
    ) -> Self {
        out.len = 0;
        let (first_edit, before_change, inserted_at) = (edits.len(), None, None);
        let (read, failure) = (0, None);
        Self {
            text,
            notes,
            out,
            edits,
            first_edit,
            tracked,
            read,
            before_change,
            inserted_at,
            failure,
        }
    }

    /// Keeps the rest, and says whether there is an output.
    pub(super) fn finish(mut self) -> Result<bool> {
        if self.before_change.is_some() {
            self.change_at(self.text.len());
        }
        self.failure.map_or(Ok(self.before_change.is_some()), Err)
    }

    /// Where `at`, which must not have been passed, will be in the output if nothing else changes.
    #[inline]
    pub fn position(&self, at: usize) -> usize {
        self.out.len + (at - self.read)
    }

    /// Replaces the one character at `range`.
    #[inline(always)]
    pub fn replace_char(&mut self, range: Range<usize>, with: Short) {
        self.keep_until(range.start);
        let start = self.out.len;
        self.push_short(with);
        self.read = range.end;
        // One character for another of the same length leaves the bytes in step.
        let in_step = || with.len() == range.len() && with.len() == char_len(with.0[0]);
        if range.start < self.tracked && !in_step() {
            self.record(start, range);
        }
    }

    /// Replaces `range` by text that is said to come from `source`.
    #[inline(never)]
    pub fn replace(&mut self, range: Range<usize>, with: &str, source: Range<usize>) {
        self.change_at(range.start);
        let start = self.out.len;
        self.push(with);
        self.read = range.end;
        if range.start.min(source.start) < self.tracked {
            self.record(start, source);
        }
    }

    /// Leaves out `range`.
    pub fn delete(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.replace(range.clone(), "", range);
        }
    }

    /// Puts `with` before the character at `at`, as a part of it.
    #[inline(never)]
    pub fn prefix(&mut self, at: usize, with: Short) {
        self.change_at(at);
        let start = self.out.len;
        self.push_short(with);
        if at < self.tracked {
            self.record(start, self.char_after(at));
        }
    }

    /// Puts `with` in place of the byte at `at`, as a part of the character after it.
    #[inline]
    pub fn give_to_next(&mut self, at: usize, with: Short) {
        self.keep_until(at);
        let start = self.out.len;
        self.push_short(with);
        self.read = at + 1;
        self.record(start, self.char_after(at + 1));
    }

    /// Keeps the input up to `at`, where a change begins.
    #[inline(never)]
    pub fn change_at(&mut self, at: usize) {
        self.keep_until(at);
    }

    /// The same, inlined for the hot callers.
    #[inline(always)]
    fn keep_until(&mut self, at: usize) {
        if at != self.read {
            let kept = &self.text[self.read..at];
            match self.text.as_bytes()[self.read..].first_chunk::<BLIND_COPY>() {
                Some(chunk) if kept.len() <= BLIND_COPY => self.push_blindly(chunk, kept.len()),
                _ => self.push(kept),
            }
            self.read = at;
        }
        self.before_change = Some(self.out.len);
    }

    /// After [`change_at`](Self::change_at), writes `c` in place of the next `taken` characters.
    ///
    /// As in tokenizers, it is said to come from the first of them, or if there are none, from the
    /// character before.
    pub fn put(&mut self, c: char, taken: usize) {
        let (start, at) = (self.out.len, self.read);
        let source = if taken == 0 { self.char_before(at) } else { self.char_after(at) };
        self.push_short(c.into());
        (0..taken).for_each(|_| self.read = self.char_after(self.read).end);
        self.inserted_at = (taken == 0).then_some(at);
        if source.start < self.tracked && (taken != 1 || c.len_utf8() != source.len()) {
            self.record(start, source);
        }
    }

    /// If the last character was inserted right at `at`, says that it comes from the one there.
    pub fn credit_insertion_to(&mut self, at: usize) {
        let source = self.char_after(at);
        if self.inserted_at == Some(at)
            && let Some(edit) = self.edit_ending_at(at)
        {
            edit.source = [source.start as u32, source.end as u32];
        }
    }

    /// Leaves out `range`, and counts it as a part of whatever was written before it.
    pub fn absorb(&mut self, range: Range<usize>) {
        self.change_at(range.start);
        self.read = range.end;
        if range.start >= self.tracked {
            return;
        }
        if let Some(edit) = self.edit_ending_at(range.start) {
            (edit.source[1], edit.resume) = (range.end as u32, range.end as u32);
        } else {
            let kept = self.char_before(range.start);
            self.record(self.out.len.saturating_sub(kept.len()), kept.start..range.end);
        }
    }

    /// Takes back the latest change if it lies past `at`, where it must then have begun.
    #[inline(never)]
    pub fn back_up_to(&mut self, at: usize) {
        if let Some(len) = self.before_change.filter(|_| self.read > at) {
            (self.out.len, self.read) = (len, at);
            let passed = |edit: &&Edit| edit.resume as usize > at;
            let undone = self.edits[self.first_edit..].iter().rev().take_while(passed).count();
            self.edits.truncate(self.edits.len() - undone);
        }
    }

    /// Gives the pass up, as if it had changed nothing.
    pub fn abandon(&mut self) {
        self.before_change = None;
    }

    /// Ends the pass by lower-casing all the ASCII of the output.
    pub fn lowercase_ascii(&mut self) {
        let any_capital = |lane: &[u8; 16]| capitals(u8x16::from_array(*lane)).any();
        let (lanes, rest) = self.text.as_bytes().as_chunks();
        if self.before_change.is_some()
            || lanes.iter().any(any_capital)
            || rest.iter().any(u8::is_ascii_uppercase)
        {
            self.change_at(self.text.len());
            let output = &mut self.out.bytes[..self.out.len.next_multiple_of(16)];
            for bytes in output.as_chunks_mut().0 {
                let lane = u8x16::from_array(*bytes);
                *bytes = (lane | capitals(lane) & u8x16::splat(0x20)).to_array();
            }
        }
    }

    /// The range of the character at `at`. It is empty at the end of the input.
    #[inline(never)]
    pub fn char_after(&self, at: usize) -> Range<usize> {
        at..at + self.text.as_bytes().get(at).map_or(0, |&first| char_len(first))
    }

    /// The range of the character that ends at `at`. It is empty at the start of the input.
    #[inline(never)]
    pub fn char_before(&self, at: usize) -> Range<usize> {
        self.text.floor_char_boundary(at.saturating_sub(1))..at
    }

    fn edit_ending_at(&mut self, at: usize) -> Option<&mut Edit> {
        self.edits[self.first_edit..].last_mut().filter(|edit| edit.resume as usize == at)
    }

    #[inline(never)]
    fn record(&mut self, start: usize, source: Range<usize>) {
        let edit = Edit {
            written: [start as u32, self.out.len as u32],
            source: [source.start as u32, source.end as u32],
            resume: self.read as u32,
        };
        if self.failure.is_none() {
            self.failure = self.edits.try_push(edit).err();
        }
    }

    #[inline(always)]
    fn push_short(&mut self, text: Short) {
        self.push_blindly(&text.0, text.len());
    }

    /// Appends the first `len` bytes of `chunk`, which are a whole string.
    #[inline(always)]
    fn push_blindly<const N: usize>(&mut self, chunk: &[u8; N], len: usize) {
        if self.out.len + N <= self.out.bytes.len() || self.grow(N) {
            self.out.bytes[self.out.len..][..N].copy_from_slice(chunk);
            self.out.len += len;
        }
    }

    #[inline(never)]
    fn push(&mut self, text: &str) {
        if self.out.len + text.len() + BLIND_COPY <= self.out.bytes.len() || self.grow(text.len()) {
            self.out.bytes[self.out.len..][..text.len()].copy_from_slice(text.as_bytes());
            self.out.len += text.len();
        }
    }

    /// Makes room for `more` bytes, or notes why it cannot.
    #[cold]
    fn grow(&mut self, more: usize) -> bool {
        if self.failure.is_none() {
            self.failure = self.out.grow((self.out.len + more).max(self.text.len())).err();
        }
        self.failure.is_none()
    }
}

#[inline]
fn capitals(lane: u8x16) -> u8x16 {
    (lane - u8x16::splat(b'A')).simd_lt(u8x16::splat(26))
}
