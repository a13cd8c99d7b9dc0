//! SentencePiece's named rule sets, worked out from the Unicode tables.

use super::rules::Rules;
use alloc::{string::String, vec::Vec};
use unicode_normalization::{UnicodeNormalization, char::decompose_compatible};

/// No character after this one has a decomposition or a case.
const LAST_MAPPED: char = '\u{2FA1D}';

/// NFKC, as far as longest match can express it: single characters are normalised, and fully
/// decomposed ones are composed. Marks are not reordered.
pub(super) fn nfkc() -> Rules {
    let mut replacements = Vec::new();
    let mut rules = Rules::default();
    let mut parts = String::new();
    for c in '\u{A0}'..=LAST_MAPPED {
        parts.clear();
        decompose_compatible(c, |part| parts.push(part));
        if parts.starts_with(c) {
            continue;
        }
        let composed: String = parts.nfc().collect();
        if composed.chars().eq([c]) {
            replacements.push((parts.clone(), composed));
            continue;
        }
        if let Ok(plain) = parts.parse::<char>() {
            rules.variants.entry(plain).or_default().push(c);
        }
        replacements.push((c.into(), composed));
    }
    rules.replacements = replacements.into_iter().collect();
    rules
}

/// NFKC with SentencePiece's additions for machine translation.
pub(super) fn nmt_nfkc() -> Rules {
    const SPACES: &str = "\t\n\u{C}\r\u{61C}\u{1680}\u{200B}\u{200C}\u{200E}\u{200F}\u{2028}\
                          \u{2029}\u{2581}\u{FEFF}\u{FFFD}";
    let mut rules = nfkc();
    let controls = ('\u{1}'..' ').chain(['\u{7F}', '\u{8F}', '\u{9F}']);
    rules.replacements.extend(controls.map(|c| (c.into(), String::new())));
    rules.replacements.extend(SPACES.chars().map(|c| (c.into(), " ".into())));
    // Japanese uses the full-width tilde differently from the plain one.
    rules.replacements.remove("\u{FF5E}");
    rules
}

/// Folds the case of what the rules put out, and of every character that they leave alone.
pub(super) fn fold_case(rules: &mut Rules) {
    for replacement in rules.replacements.values_mut() {
        *replacement = replacement.chars().map(fold).collect();
    }
    for c in ('A'..=LAST_MAPPED).filter(|&c| fold(c) != c) {
        rules.replacements.entry(c.into()).or_insert_with(|| fold(c).into());
    }
}

/// Unicode's simple case folding. Going through upper case is what brings `ς` and `σ` together.
fn fold(c: char) -> char {
    fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if chars.len() == 1 { chars.next() } else { None }
    }
    let upper = only(c.to_uppercase()).unwrap_or(c);
    match upper {
        // The dotless ı is a letter of its own.
        'I' if c == 'ı' => c,
        // Cherokee was encoded in upper case first, and folds to that.
        '\u{13A0}'..='\u{13F5}' => upper,
        _ => only(upper.to_lowercase()).unwrap_or(c),
    }
}
