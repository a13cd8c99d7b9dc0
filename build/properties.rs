//! The properties that a pattern can name in `\p{…}`, as Unicode 16 has them.

use crate::{CODE_POINTS, members, push_varint, ranges, tabulate, write, write_runs};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use unicode_script::{Script, UnicodeScript};

/// Every general category that a character can have, unassigned first.
const CATEGORIES: &str =
    "Cn Cc Cf Co Ll Lm Lo Lt Lu Mc Me Mn Nd Nl No Pc Pd Pe Pf Pi Po Ps Sc Sk Sm So Zl Zp Zs";

/// Properties that a character either has or lacks, eight to a table.
const FLAGS: [(&str, &str); 2] = [
    (
        "letter_flags",
        "OAlpha OLower OUpper Ideographic Unified_Ideograph Dash Quotation_Mark \
         Default_Ignorable_Code_Point",
    ),
    (
        "emoji_flags",
        "Emoji Emoji_Presentation Emoji_Modifier Emoji_Modifier_Base Emoji_Component \
         Extended_Pictographic Regional_Indicator Variation_Selector",
    ),
];

pub fn generate() {
    write_numbers("categories", CATEGORIES, &number_each(CATEGORIES));
    write_scripts();
    for (table, names) in FLAGS {
        let sets: Vec<_> =
            names.split(' ').map(|name| members(&format!(r"\p{{{name}}}"))).collect();
        let flags = |c| (0..).zip(&sets).map(|(bit, set)| u8::from(set[c as usize]) << bit).sum();
        write_numbers(table, names, &tabulate(flags));
    }
    write_case_folding();
}

/// For each code point, the place of its property among `names`, which may have aliases: `Han=Hani`.
fn number_each(names: &str) -> Vec<u8> {
    let mut numbers = vec![0; CODE_POINTS as usize];
    for (number, name) in (0..).zip(names.split(' ')).skip(1) {
        for range in ranges(&format!(r"\p{{{}}}", name.split('=').next().unwrap())) {
            numbers[range].fill(number);
        }
    }
    numbers
}

fn write_scripts() {
    let mut scripts = Vec::new();
    for script in ('\0'..='\u{1FFFF}').map(|c| c.script()) {
        if script != Script::Unknown && !scripts.contains(&script) {
            scripts.push(script);
        }
    }
    let mut names = String::from("-");
    for script in scripts {
        // unicode-script, which supplies only the names, may be a version ahead.
        if regex_syntax::parse(&format!(r"\p{{sc={}}}", script.full_name())).is_ok() {
            names += &format!(" {}={}", script.full_name(), script.short_name());
        }
    }
    // A gap takes the script before it, which halves the table. The reader leaves the gaps out.
    let mut numbers = number_each(&names);
    for code in 1..numbers.len() {
        if numbers[code] == 0 {
            numbers[code] = numbers[code - 1];
        }
    }
    write_numbers("named_scripts", &names, &numbers);
}

fn write_numbers(table: &str, names: &str, numbers: &[u8]) {
    write(&format!("{table}.names"), names.replace('_', "").to_lowercase());
    write_runs(table, numbers);
}

/// Each character that has another case below it: its distance from the one before in this list,
/// and from the lowest of its cases.
fn write_case_folding() {
    let (mut table, mut previous) = (Vec::new(), 0);
    for code in ranges(r"\p{Cased}").into_iter().flatten() {
        let c = char::from_u32(code as u32).unwrap();
        let mut cases = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
        cases.case_fold_simple();
        let lowest = cases.ranges()[0].start();
        if lowest < c {
            push_varint(&mut table, c as u32 - previous);
            push_varint(&mut table, c as u32 - lowest as u32);
            previous = c as u32;
        }
    }
    write("case_folding", table);
}
