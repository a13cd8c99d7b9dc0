//! Holds the scanner to a regex engine, at every alignment of a block.

use super::{Scanner, block::HAN_FIRST_BYTES};
use crate::{
    Words,
    pattern::{
        from_tiktoken,
        syntax::{Dialect, parse},
    },
    spec::patterns::*,
};
use alloc::{format, string::String, vec::Vec};
use fancy_regex::Regex;

const DEEPSEEK: &str = concat!(
    r##"[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"##,
    "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*",
    "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
);

const FRAGMENTS: &[&str] = &[
    " ", " ", " ", "   ", "\n", "\r\n", "\t", "\x0b", "a", "the", "The", "THE", "s", "S", "ll",
    "'", "'s", "'T", "'re", "'lL", "7", "2024", ".", "/", "--", "(", "\0", "\x7f", "é", "Éa", "ſ",
    "ǅ", "猫", "ʰ", "\u{301}", "。", "’", "😀", "½", "٣", "\u{a0}", "\u{85}", "\u{3000}",
    "\u{200b}",
];
const ASCII_FRAGMENTS: usize = 28;

fn known_patterns() -> Vec<String> {
    let tekken = O200K.replace("(?i:'s|'t|'re|'ve|'m|'ll|'d)?", "").replace("{1,3}", "");
    let fixed = [GPT2, LLAMA3, QWEN2, QWEN3_5, CL100K, O200K, DEEPSEEK].map(String::from);
    let ascii_case = O200K
        .replace(
            "(?i:'s|'t|'re|'ve|'m|'ll|'d)",
            "(?:'[sS]|'[tT]|'[rR][eE]|'[vV][eE]|'[mM]|'[lL]{2}|'[dD])",
        )
        .replace(r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"((?=[\p{L}\p{M}])([^a-z]))")
        .replace(r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]", r"((?=[\p{L}\p{M}])([^A-Z]))");
    let with_gaps = [GPT2, LLAMA3].map(|whole| whole.strip_suffix(r"|\s+").unwrap().into());
    let other_contractions = [
        GPT2.replace("'s|'t|'re|'ve|'m|'ll|'d|", ""),
        GPT2.replace("'s|'t|'re|'ve|'m|'ll|'d", "(?i:'s|'t|'re|'ve|'m|'ll|'d)"),
        LLAMA3.replace("(?i:", "(?:"),
        format!("'s|'t|'re|'ve|'m|'ll|'d|{tekken}"),
    ];
    let varied = [tekken, ascii_case];
    fixed.into_iter().chain(varied).chain(with_gaps).chain(other_contractions).collect()
}

fn recognize(pattern: &str) -> Option<Scanner> {
    Scanner::recognize(&parse(pattern, Dialect::Oniguruma).unwrap().alternatives)
}

fn split_plainly<'a>(regex: &Regex, text: &'a str) -> Vec<&'a str> {
    let matches = regex.find_iter(text).map(Result::unwrap);
    let mut cuts: Vec<_> = matches.flat_map(|found| [found.start(), found.end()]).collect();
    cuts.insert(0, 0);
    cuts.push(text.len());
    cuts.dedup();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

#[test]
fn splits_as_a_regex_engine_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = Words::default();
    for pattern in known_patterns() {
        let (scanner, regex) = (recognize(&pattern).unwrap(), Regex::new(&pattern).unwrap());
        for round in 0..600 {
            // A few kinds of fragment per text make long runs and odd neighbours likely.
            let from = if round % 2 == 0 { &FRAGMENTS[..ASCII_FRAGMENTS] } else { FRAGMENTS };
            let few: Vec<_> =
                (0..random.usize(1..12)).map(|_| from[random.usize(..from.len())]).collect();
            let text: String =
                (0..random.usize(..90)).map(|_| few[random.usize(..few.len())]).collect();
            words.reset(text.len());
            scanner.split(&text, 0..text.len(), &mut words);
            let found: Vec<_> = words.iter().map(|word| &text[word]).collect();
            assert_eq!(found, split_plainly(&regex, &text), "{pattern}");
        }
    }
}

#[test]
fn every_spelling_gets_the_same_scanner() {
    let tiktokens = concat!(
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+",
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
    );
    assert_eq!(from_tiktoken(tiktokens).unwrap().0, CL100K);
    for usual in [GPT2, LLAMA3, QWEN2, QWEN3_5, CL100K, O200K] {
        for spelling in [
            usual.into(),
            format!("({usual})"),
            usual.replace(r"\r\n", "\n\r").replace(" ?", r"[\x20]{0,1}"),
            usual.replace(r"\p{L}", r"[\p{Cased_Letter}\p{Lm}\p{Lo}]").replace(r"\S", r"[^\s]"),
            usual.replace("'s|'t|'re|'ve|'m|'ll|'d", "'(?:l{2}|[rv]e|[dmst])"),
        ] {
            assert_eq!(recognize(&spelling).unwrap().usual_spelling(), Some(usual), "{spelling}");
        }
    }
}

#[test]
fn a_near_miss_is_not_recognized() {
    for pattern in [
        LLAMA3.replace("{1,3}", "{1,2}"),
        // To Oniguruma this is any number of digits.
        LLAMA3.replace("{1,3}", "{1,3}+"),
        LLAMA3.replace(r"\s+(?!", r"\s++(?!"),
        CL100K.replace(r"\z", "$"),
        O200K.replace("]?[", "]?+["),
        O200K.replacen("|'d", "", 1),
        GPT2[1..].into(),
        format!("{O200K}|x"),
    ] {
        assert_eq!(recognize(&pattern), None, "{pattern}");
    }
}

#[test]
fn the_han_shortcut_covers_only_uncased_letters() {
    let is_han = |&c: &char| HAN_FIRST_BYTES.contains(&c.encode_utf8(&mut [0; 4]).as_bytes()[0]);
    let han: String = ('\0'..='\u{FFFF}').filter(is_han).collect();
    assert!(Regex::new(r"^\p{Lo}+$").unwrap().is_match(&han).unwrap());
}
