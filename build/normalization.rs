//! The data of the four normal forms, from Unicode 9.

use crate::{lead, push_varint, tabulate, write, write_runs};
use std::iter::once;
use unicode_normalization_alignments::{
    IsNormalized, UnicodeNormalization,
    char::{canonical_combining_class, compose, is_combining_mark},
    is_nfc_quick, is_nfd_quick, is_nfkc_quick, is_nfkd_quick,
};

/// As `unicode::decomposition::Kind`.
enum Kind {
    Composite,
    Canonical,
    Compatible,
}

pub fn generate() {
    write_runs("combining_classes", &tabulate(canonical_combining_class));
    write_runs("marks", &tabulate(|c| is_combining_mark(c).into()));
    write_decompositions();
    write_unstable_leads();
}

/// Writes three columns, as differences from the row before, which gzip squeezes well.
fn write_decompositions() {
    let (mut keys, mut shapes, mut all_parts) = (Vec::new(), Vec::new(), Vec::new());
    let (mut last_key, mut last_parts) = (0, [0; 32]);
    for c in ('\0'..='\u{2FFFF}').filter(|c| !('가'..='힣').contains(c)) {
        let Some((kind, parts)) = decomposition(c) else { continue };
        push_varint(&mut keys, c as u32 - last_key);
        last_key = c as u32;
        shapes.push((parts.len() as u8) << 2 | kind as u8);
        for (part, last) in parts.into_iter().zip(&mut last_parts) {
            let step = part as i32 - *last;
            push_varint(&mut all_parts, (step << 1 ^ step >> 31) as u32);
            *last = part as i32;
        }
    }
    write("decompositions.keys", keys);
    write("decompositions.shapes", shapes);
    write("decompositions.parts", all_parts);
}

/// One step of decomposition. A composite keeps its two halves, so the table also composes.
fn decomposition(c: char) -> Option<(Kind, Vec<char>)> {
    let canonical: Vec<char> = once(c).nfd().map(|(part, _)| part).collect();
    if canonical == [c] {
        let compatible: Vec<char> = once(c).nfkd().map(|(part, _)| part).collect();
        return (compatible != [c]).then_some((Kind::Compatible, compatible));
    }
    let (&last, rest) = canonical.split_last()?;
    Some(match rest.iter().copied().nfc().next() {
        Some((first, _)) if compose(first, last) == Some(c) => (Kind::Composite, vec![first, last]),
        _ => (Kind::Canonical, canonical),
    })
}

/// For NFD, NFC, NFKD and NFKC: the UTF-8 lead bytes of the characters that need a look.
fn write_unstable_leads() {
    let leads = [is_nfd_quick, is_nfc_quick, is_nfkd_quick, is_nfkc_quick].map(|check| {
        ('\u{80}'..='\u{2FFFF}')
            .filter(|&c| canonical_combining_class(c) != 0 || check(once(c)) != IsNormalized::Yes)
            .fold(0u64, |leads, c| leads | 1 << lead(c))
    });
    write("unstable_leads", format!("{leads:?}"));
}
