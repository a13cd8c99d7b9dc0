//! How each character behaves at a grapheme boundary.
//!
//! unicode-segmentation keeps its categories private, so we tell them apart by what they join.

use crate::{grapheme_kind::Kind, tabulate, write_runs};
use unicode_segmentation::GraphemeCursor;

const ACUTE: char = '\u{301}';
const ZWJ: char = '\u{200D}';
const CONSONANT: char = 'क';
const VIRAMA: char = '\u{94D}';
const LEADING: char = '\u{1100}';
const VOWEL: char = '\u{1161}';
const TRAILING: char = '\u{11A8}';

pub fn generate() {
    // The other planes hold only ideographs and private use, and asking is slow.
    let kinds = tabulate(|c| {
        matches!(c as u32 >> 16, 0 | 1 | 14).then(|| kind(c)).map_or(0, |kind| kind as u8)
    });
    write_runs("graphemes", &kinds);
}

fn kind(c: char) -> Kind {
    if !last_joins(&[c, ACUTE]) {
        Kind::Control
    } else if last_joins(&[c, 'a']) {
        Kind::Prepend
    } else if last_joins(&['a', c]) {
        if last_joins(&[CONSONANT, c, CONSONANT]) {
            Kind::Linker
        } else if last_joins(&['😀', c, ZWJ, '😀']) || c == ZWJ {
            Kind::Extend
        } else {
            Kind::SpacingMark
        }
    } else if last_joins(&[CONSONANT, VIRAMA, c]) {
        Kind::Consonant
    } else if last_joins(&['😀', ZWJ, c]) {
        Kind::Pictograph
    } else if last_joins(&[c, LEADING]) {
        Kind::Leading
    } else if last_joins(&[TRAILING, c]) {
        Kind::Trailing
    } else if last_joins(&[VOWEL, c]) {
        Kind::Vowel
    } else if last_joins(&[LEADING, c]) {
        Kind::Syllable
    } else {
        Kind::Other
    }
}

/// Whether the last character is in one grapheme with that before it.
fn last_joins(chars: &[char]) -> bool {
    let text = String::from_iter(chars);
    let last = text.floor_char_boundary(text.len() - 1);
    !GraphemeCursor::new(last, text.len(), true).is_boundary(&text, 0).unwrap()
}
