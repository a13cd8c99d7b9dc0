//! The kinds of character that patterns and pre-tokenizers ask about.

use crate::{members, tabulate, write, write_runs};
use std::collections::HashMap;
use unicode_categories::UnicodeCategories;

/// In the order of `unicode::Class`. Whatever is in none of them is `Other`.
const CLASSES: [&str; 8] = [
    r"[\p{Lu}\p{Lt}]",
    r"\p{Ll}",
    r"[\p{Lm}\p{Lo}]",
    r"\p{M}",
    r"\p{N}",
    r"\s",
    r"\p{P}",
    r"\p{S}",
];

const BLOCK: usize = 64;

pub fn generate() {
    let (classes, word) = (CLASSES.map(members), members(r"\w"));
    let properties = tabulate(|c| {
        let class = classes.iter().position(|class| class[c as usize]).unwrap_or(CLASSES.len());
        let punctuation = c.is_ascii_punctuation() || c.is_punctuation();
        class as u8
            | u8::from(word[c as usize]) << 4
            | u8::from(punctuation) << 5
            | u8::from(c.is_numeric()) << 6
    });
    write_blocks(&properties);
    write_leads(&properties);

    let bert = tabulate(|c| u8::from(c.is_other()) | u8::from(c.is_mark_nonspacing()) << 1);
    write_runs("bert", &bert);
}

/// Writes each distinct block once, and an index of them that ends with the last useful one.
fn write_blocks(properties: &[u8]) {
    let unassigned = [CLASSES.len() as u8; BLOCK];
    let mut blocks = vec![&unassigned[..]];
    let mut numbers = HashMap::from([(blocks[0], 0)]);
    let mut index = Vec::new();
    for block in properties.chunks(BLOCK) {
        index.push(*numbers.entry(block).or_insert_with(|| {
            blocks.push(block);
            blocks.len() - 1
        }));
    }
    while index.pop_if(|number| *number == 0).is_some() {}
    write("properties.index", format!("{index:?}"));
    write("properties.blocks", blocks.concat());
}

/// For each UTF-8 lead byte, the `unicode::Properties` of all its characters together.
fn write_leads(properties: &[u8]) {
    let mut leads = [0u16; 64];
    for c in '\u{80}'..=char::MAX {
        let packed = u16::from(properties[c as usize]);
        leads[crate::lead(c)] |= 1 << (packed & 0xF) | packed >> 4 << (CLASSES.len() + 1);
    }
    write("properties.leads", format!("{leads:?}"));
}
