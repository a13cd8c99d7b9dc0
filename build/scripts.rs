//! Each character's script, as Unicode 9 had it.

use crate::{members, tabulate, write_runs};
use unicode_script::{Script, UnicodeScript};

/// The first numbers are those that `unicode::Script` names. The others only have to differ.
pub fn generate() {
    let known = members(r"\p{Age=9.0}");
    let mut seen = vec![Script::Unknown, Script::Common, Script::Inherited];
    let numbers = tabulate(|c| {
        let script = if known[c as usize] { script(c) } else { Script::Unknown };
        seen.iter().position(|&other| other == script).unwrap_or_else(|| {
            seen.push(script);
            seen.len() - 1
        }) as u8
    });
    write_runs("scripts", &numbers);
}

fn script(c: char) -> Script {
    match (c, c.script()) {
        (' ', _) => Script::Unknown,
        // These have been moved since.
        ('\u{589}' | '\u{61C}', _) => Script::Common,
        ('\u{953}' | '\u{954}', _) => Script::Devanagari,
        // Japanese mixes these within a word.
        ('ー', _) | (_, Script::Hiragana | Script::Katakana) => Script::Han,
        (_, script) => script,
    }
}
