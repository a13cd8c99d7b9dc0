//! How characters come apart and go together, in Unicode 9.

use super::runs::{Runs, running_sums, take_varint};
use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

/// For NFD, NFC, NFKD and NFKC, a bit for each UTF-8 lead byte from 0xC0 on. Text that has none
/// of those bytes is in that form.
pub const UNSTABLE_LEADS: [u64; 4] = include!(concat!(env!("OUT_DIR"), "/unstable_leads"));

static COMBINING_CLASSES: Runs = runs!("combining_classes");

/// For each character that decomposes, its number of parts times four, plus its [`Kind`].
static SHAPES: &[u8] = generated!("decompositions.shapes");

enum Kind {
    /// Two parts, which compose to it again.
    Composite = 0,
    /// It only looks like its parts, so it decomposes in the K forms alone.
    Compatible = 2,
}

// Hangul syllables are a leading consonant, a vowel and maybe a trailing consonant, by arithmetic.
const FIRST_SYLLABLE: u32 = 0xAC00;
const FIRST_LEADING: u32 = 0x1100;
const FIRST_VOWEL: u32 = 0x1161;
const NO_TRAILING: u32 = 0x11A7;
const LEADINGS: u32 = 19;
const VOWELS: u32 = 21;
const TRAILINGS: u32 = 28;

struct Table {
    keys: Vec<u32>,
    /// Where each key's parts start.
    starts: Vec<u32>,
    parts: Vec<u32>,
    /// `[second, first, composite]`, sorted.
    pairs: Vec<[u32; 3]>,
}

#[inline(never)]
fn table() -> &'static Table {
    static TABLE: OnceBox<Table> = OnceBox::new();
    TABLE.get_or_init(|| {
        let keys = running_sums(generated!("decompositions.keys"));
        let mut steps: &[u8] = generated!("decompositions.parts");
        let (mut starts, mut parts, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        // Each part is stored as a step from the last one in the same place.
        let mut row = [0u32; 32];
        for (&key, &shape) in keys.iter().zip(SHAPES) {
            starts.push(parts.len() as u32);
            for part in &mut row[..usize::from(shape / 4)] {
                let zigzag = take_varint(&mut steps);
                *part = part.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
                parts.push(*part);
            }
            if shape % 4 == Kind::Composite as u8 {
                let pair = [row[1], row[0], key];
                pairs.insert(pairs.partition_point(|other| *other < pair), pair);
            }
        }
        Box::new(Table { keys, starts, parts, pairs })
    })
}

/// Marks are sorted by this. It is 0 for a starter, which nothing moves across.
pub fn combining_class(c: char) -> u8 {
    if c.is_ascii() { 0 } else { COMBINING_CLASSES.get(c) }
}

/// Gives each character of the full decomposition of `c`, which may be `c` itself.
pub fn decompose(c: char, compatible: bool, emit: &mut dyn FnMut(char)) {
    if c.is_ascii() {
        return emit(c);
    }
    if let Some(syllable) = syllable_index(c) {
        emit(to_char(FIRST_LEADING + syllable / TRAILINGS / VOWELS));
        emit(to_char(FIRST_VOWEL + syllable / TRAILINGS % VOWELS));
        if syllable % TRAILINGS != 0 {
            emit(to_char(NO_TRAILING + syllable % TRAILINGS));
        }
        return;
    }
    let table = table();
    match table.keys.binary_search(&(c as u32)) {
        Ok(row) if compatible || SHAPES[row] % 4 != Kind::Compatible as u8 => {
            let parts = &table.parts[table.starts[row] as usize..][..usize::from(SHAPES[row] / 4)];
            parts.iter().for_each(|&part| decompose(to_char(part), compatible, emit));
        }
        _ => emit(c),
    }
}

/// The one character that stands for these two.
#[inline(never)]
pub fn compose(first: char, second: char) -> Option<char> {
    let leading = (first as u32).wrapping_sub(FIRST_LEADING);
    if let Some(vowel) = vowel_index(second) {
        let syllable = || to_char(FIRST_SYLLABLE + (leading * VOWELS + vowel) * TRAILINGS);
        return (leading < LEADINGS).then(syllable);
    }
    if let Some(trailing) = trailing_index(second) {
        return is_open_syllable(first).then(|| to_char(first as u32 + trailing));
    }
    let [found_second, found_first, composite] = first_pair_from(second as u32, first as u32)?;
    (found_second == second as u32 && found_first == first as u32).then(|| to_char(composite))
}

/// Whether `c` composes with some character before it.
pub fn composes_backward(c: char) -> bool {
    let in_table = || first_pair_from(c as u32, 0).is_some_and(|[second, ..]| second == c as u32);
    !c.is_ascii() && (vowel_index(c).is_some() || trailing_index(c).is_some() || in_table())
}

#[inline(never)]
fn first_pair_from(second: u32, first: u32) -> Option<[u32; 3]> {
    let pairs = &table().pairs;
    pairs.get(pairs.partition_point(|pair| (pair[0], pair[1]) < (second, first))).copied()
}

/// Whether `c` is a Hangul syllable that ends in its vowel.
pub(super) fn is_open_syllable(c: char) -> bool {
    syllable_index(c).is_some_and(|syllable| syllable % TRAILINGS == 0)
}

fn syllable_index(c: char) -> Option<u32> {
    (c as u32).checked_sub(FIRST_SYLLABLE).filter(|&index| index < LEADINGS * VOWELS * TRAILINGS)
}

fn vowel_index(c: char) -> Option<u32> {
    (c as u32).checked_sub(FIRST_VOWEL).filter(|&index| index < VOWELS)
}

fn trailing_index(c: char) -> Option<u32> {
    (c as u32).checked_sub(NO_TRAILING).filter(|index| (1..TRAILINGS).contains(index))
}

fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}
