//! Generates the Unicode tables that `src/text/unicode` includes.
//!
//! Each table comes from the crate that the reference tokenizers use for the same step. Those
//! crates are of different ages, so the tables follow different versions of Unicode on purpose.

mod classes;
#[path = "../src/text/unicode/grapheme_kind.rs"]
mod grapheme_kind;
mod graphemes;
mod normalization;
mod properties;
mod scripts;

use regex_syntax::hir::{Class, HirKind};
use std::{env, fs, ops::RangeInclusive, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=build");
    classes::generate();
    graphemes::generate();
    normalization::generate();
    properties::generate();
    scripts::generate();
}

const CODE_POINTS: u32 = 0x11_0000;

/// The value of each code point, and 0 for the surrogates.
fn tabulate(mut value: impl FnMut(char) -> u8) -> Vec<u8> {
    (0..CODE_POINTS).map(|code| char::from_u32(code).map_or(0, &mut value)).collect()
}

/// The code points of a regex class such as `\p{L}`.
fn ranges(class: &str) -> Vec<RangeInclusive<usize>> {
    let span = |first: char, last: char| first as usize..=last as usize;
    match regex_syntax::parse(class).unwrap().into_kind() {
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|range| span(range.start(), range.end())).collect()
        }
        // A class with one member.
        HirKind::Literal(bytes) => {
            str::from_utf8(&bytes.0).unwrap().chars().map(|c| span(c, c)).collect()
        }
        _ => panic!("{class} is not a class"),
    }
}

/// Whether each code point is in a regex class.
fn members(class: &str) -> Vec<bool> {
    let mut members = vec![false; CODE_POINTS as usize];
    ranges(class).into_iter().for_each(|range| members[range].fill(true));
    members
}

/// The first byte of a character that is not ASCII, counted from 0xC0.
fn lead(c: char) -> usize {
    usize::from(c.encode_utf8(&mut [0; 4]).as_bytes()[0] - 0xC0)
}

/// Seven bits to a byte, the lowest first.
fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn write(name: &str, content: impl AsRef<[u8]>) {
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join(name), content).unwrap();
}

/// Writes a property as its runs of equal values. Lengths and values compress better apart.
fn write_runs(name: &str, table: &[u8]) {
    let (mut lengths, mut values) = (Vec::new(), Vec::new());
    for run in table.chunk_by(|a, b| a == b) {
        push_varint(&mut lengths, run.len() as u32);
        values.push(run[0]);
    }
    write(&format!("{name}.lengths"), lengths);
    write(&format!("{name}.values"), values);
}
