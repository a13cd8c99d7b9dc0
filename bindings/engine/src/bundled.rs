//! OpenAI's encodings as the npm package carries them. scripts/build/pairs.js writes this form.
//!
//! It changes with the package and is no way to store a tokenizer. It is ASCII, so that JavaScript
//! can hold it as it is, and the coding that makes it small is left to the web server's compressor.
//!
//! After the 256 bytes, every token joins two earlier ones, so the vocabulary is two columns of
//! ids. An id is a *lead*, which picks a range of ids, and up to two base-64 *digits* within it.
//! Low ids are common and have small ranges. Leads and digits lie apart, so that a compressor gives
//! common leads short codes and each digit exactly six bits.

use crate::state::{State, with_state};
use crate::{failure::Outcome, inbox::ranges, tokenizers::Handle};
use alloc::{vec, vec::Vec};
use subword::reserve::{check_room, with_room};
use subword::spec::{AddedToken, Bpe, Decoder, Merge, Model, Pattern, PreTokenizer};
use subword::spec::{SplitBehavior, Vocab};
use subword::{Error, ErrorKind, Result, Spec, Tokenizer};
use wasm_bindgen::prelude::*;

/// A bound on the room for an encoding's tables, for each byte of its parts.
const ROOM_PER_BYTE: usize = 12;

/// Opens the encoding whose parts are in the inbox and end at `ends`.
#[wasm_bindgen(js_name = openBundled)]
pub fn open_bundled(ends: &[usize]) -> Outcome<Handle> {
    with_state(|State { tokenizers, inbox, .. }| {
        check_room(ROOM_PER_BYTE * ends.last().unwrap_or(&0))?;
        let mut parts = with_room(ends.len())?;
        parts.extend(ranges(ends).map(|range| inbox.text(range)));
        tokenizers.add(Tokenizer::new(read(&parts)?)?)
    })
}

/// Reads the parts of an encoding. They are the 64 digits in order, three parts for each
/// [`Column`], the split pattern unless it is GPT-2's,
/// and a part such as `50256 <|endoftext|>` for each special token.
fn read(parts: &[&str]) -> Result<Spec> {
    let Some((&[digits, ref columns @ .., pattern], special)) = parts.split_first_chunk::<8>()
    else {
        return Err(damaged());
    };
    let mut added_tokens = with_room(special.len())?;
    for part in special {
        let (id, content) = part.split_once(' ').ok_or_else(damaged)?;
        let id = id.parse().map_err(|_| damaged())?;
        let (content, plain) = (content.into(), AddedToken::default());
        added_tokens.push(AddedToken { id, content, special: true, ..plain });
    }
    let [left, right] = [&columns[..3], &columns[3..]].map(|column| Column::new(digits, column));
    let merges = read_merges(left, right, &added_tokens)?;
    let vocab = Vocab::of_byte_merges(&merges)?;

    let bytes = |use_regex| PreTokenizer::ByteLevel { add_prefix_space: false, use_regex };
    // tiktoken looks a whole word up first, but here the merges lead to every token anyway.
    let mut spec = Spec::new(vocab, Model::Bpe(Bpe { merges, ..Bpe::default() }));
    spec.pre_tokenizers = if pattern.is_empty() {
        vec![bytes(true)]
    } else {
        let (pattern, behavior) = (Pattern::Regex(pattern.into()), SplitBehavior::Isolated);
        vec![PreTokenizer::Split { pattern, behavior, invert: false }, bytes(false)]
    };
    let known = |token: &str| added_tokens.iter().any(|added| added.content == token);
    [spec.settings.roles.bos, spec.settings.roles.eos] =
        ["<|startoftext|>", "<|endoftext|>"].map(|token| known(token).then(|| token.into()));
    spec.added_tokens = added_tokens;
    spec.decoders = Some(vec![Decoder::ByteLevel]);
    spec.settings.split_special_tokens = true;
    Ok(spec)
}

/// The left ids of all the merges, or the right ones.
struct Column<'a> {
    /// By lead: `first id << 2 | number of digits`.
    ranges: [u32; 256],
    /// By digit.
    values: [u8; 256],
    leads: &'a [u8],
    digits: &'a [u8],
}

impl<'a> Column<'a> {
    /// The `parts` are the ranges, the leads and the digits. The ranges `a0b1c2` say that the
    /// lead `a` is id 0, `b` is one of the next 64, and `c` is one of the 4,096 after those.
    #[inline(never)]
    fn new(alphabet: &str, parts: &[&'a str]) -> Self {
        let (mut ranges, mut values, mut first) = ([0; 256], [0; 256], 0_u32);
        for &[lead, digits] in parts[0].as_bytes().as_chunks().0 {
            let digits = u32::from(digits & 3).min(2);
            ranges[usize::from(lead)] = first << 2 | digits;
            first = first.wrapping_add(1 << (6 * digits));
        }
        for (value, digit) in (0..64).zip(alphabet.bytes()) {
            values[usize::from(digit)] = value;
        }
        Self { ranges, values, leads: parts[1].as_bytes(), digits: parts[2].as_bytes() }
    }

    /// Reads the next ids into one field of `merges`. Two digits are always read and the spare ones
    /// masked, as a branch would be unpredictable; so the digits end in two for padding.
    #[inline(never)]
    fn fill(&mut self, merges: &mut [[u32; 2]], field: usize) -> Option<()> {
        let (leads, mut at) = (self.leads.split_off(..merges.len())?, 0);
        for (merge, &lead) in merges.iter_mut().zip(leads) {
            let range = self.ranges[usize::from(lead)];
            let &[low, high] = self.digits.get(at..)?.first_chunk()?;
            let (low, high) = (self.values[usize::from(low)], self.values[usize::from(high)]);
            let mask = (1 << (6 * (range & 3))) - 1;
            merge[field & 1] = (range >> 2) + ((u32::from(high) << 6 | u32::from(low)) & mask);
            at += (range & 3) as usize;
        }
        self.digits = self.digits.get(at..)?;
        Some(())
    }
}

/// V8 uses a function's optimised code only from its next call on, so the loop is called often.
const BATCH: usize = 1024;

fn read_merges(mut left: Column, mut right: Column, special: &[AddedToken]) -> Result<Vec<Merge>> {
    let (mut merges, mut batch) = (with_room(left.leads.len())?, [[0; 2]; BATCH]);
    // p50k_base has its special token amid the others.
    let taken = special.iter().map(|token| token.id).min().unwrap_or(u32::MAX);
    while !left.leads.is_empty() {
        let batch = &mut batch[..left.leads.len().min(BATCH)];
        left.fill(batch, 0).and(right.fill(batch, 1)).ok_or_else(damaged)?;
        push_merges(&mut merges, batch, taken);
    }
    Ok(merges)
}

#[inline(never)]
fn push_merges(merges: &mut Vec<Merge>, batch: &[[u32; 2]], taken: u32) {
    let first = 256 + merges.len() as u32;
    merges.extend(batch.iter().enumerate().map(|(index, &[left, right])| {
        let id = first + index as u32;
        Merge { left, right, result: id + u32::from(id >= taken) }
    }));
}

#[cold]
fn damaged() -> Error {
    let message = format_args!("the bundled encoding is damaged: install the package again");
    Error::new(ErrorKind::InvalidFile, message)
}
