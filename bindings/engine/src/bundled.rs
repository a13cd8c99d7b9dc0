//! OpenAI's encodings as the npm package carries them. scripts/build/pairs.js writes this form.
//!
//! It changes with the package and is no way to store a tokenizer. It is ASCII, so that JavaScript
//! can hold it as it is, and the coding that makes it small is left to the web server's compressor.
//!
//! After the 256 bytes, every token joins two earlier ones, so the vocabulary is two columns of
//! ids. An id is a *lead*, which picks a range of ids, and up to twelve bits within it. Low ids
//! are common and have small ranges. The bits are packed into base-64 *digits*, apart from the leads,
//! so that a compressor gives common leads short codes and each digit exactly six bits.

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
    /// By lead: `first id << 4 | number of bits`.
    ranges: [u32; 256],
    /// By digit.
    values: [u8; 256],
    leads: &'a [u8],
    digits: &'a [u8],
    /// The bits of `digits` that have been read.
    used: u32,
}

impl<'a> Column<'a> {
    /// The `parts` are the ranges, the leads and the digits. The ranges `a@bAcF` say that the
    /// lead `a` is id 0, `b` is one of the next 2, and `c` one of the 64 after those: `@` is no bits.
    #[inline(never)]
    fn new(alphabet: &str, parts: &[&'a str]) -> Self {
        let (mut ranges, mut values, mut first) = ([0; 256], [0; 256], 0_u32);
        for &[lead, bits] in parts[0].as_bytes().as_chunks().0 {
            let bits = u32::from(bits & 15);
            ranges[usize::from(lead)] = first << 4 | bits;
            first = first.wrapping_add(1 << bits);
        }
        for (value, digit) in (0..64).zip(alphabet.bytes()) {
            values[usize::from(digit)] = value;
        }
        Self { ranges, values, leads: parts[1].as_bytes(), digits: parts[2].as_bytes(), used: 0 }
    }

    /// Reads the next ids into one field of `merges`. Three digits are always read and the spare bits
    /// masked, as a branch would be unpredictable; so the digits end in three for padding.
    #[inline(never)]
    fn fill(&mut self, merges: &mut [[u32; 2]], field: usize) -> Option<()> {
        let (leads, digits, mut used) =
            (self.leads.split_off(..merges.len())?, self.digits, self.used);
        let value = |digit: u8| u32::from(self.values[usize::from(digit)]);
        for (merge, &lead) in merges.iter_mut().zip(leads) {
            let range = self.ranges[usize::from(lead)];
            // `used / 6`, by a multiplication, as an engine's first compiler would really divide.
            let at = ((u64::from(used) * 0xAAAA_AAAB) >> 34) as u32;
            let &[low, middle, high] = digits.get(at as usize..)?.first_chunk()?;
            let window = (value(high) << 12 | value(middle) << 6 | value(low)) >> (used - 6 * at);
            merge[field & 1] = (range >> 4) + (window & ((1 << (range & 15)) - 1));
            used += range & 15;
        }
        self.used = used;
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
