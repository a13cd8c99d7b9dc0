//! Holds the engine to Oniguruma and tiktoken, as recorded by scripts/record/regexes.py, and to
//! fancy-regex on further random patterns.

use super::{
    Matcher, from_tiktoken,
    syntax::{Dialect, parse},
};
use crate::{ErrorKind, spec::Pattern, spec::patterns};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use fastrand::Rng;

fn compile(source: &str) -> crate::Result<Matcher> {
    Matcher::new(&Pattern::Regex(source.into()))
}

fn matches(matcher: &Matcher, text: &str) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    matcher.find_all(text, &mut |found| all.push(found)).unwrap();
    all
}

fn random_text(random: &mut Rng, most: usize) -> String {
    let alphabet: Vec<char> = "   \naabbABéÉſ77٣½中-'😀\u{200D}".chars().collect();
    (0..random.usize(1..most)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
}

fn random_pattern(random: &mut Rng, depth: u32) -> String {
    const ATOMS: &str =
        r"a b ab s é \x20 \n . \s \S \w \W \d \pL \p{Lu} \P{N} [ab] [^a\s] [\w&&[^b]]";
    const ASSERTIONS: &str = r"^ $ \b \B (?<=a) (?<!\s) (?!\S) (?=[ab]) (?!ab)";
    const QUANTIFIERS: &str = "? * + ?? *? +? ?+ *+ ++ {2} {1,3} {2,} {1,2}? {1,2}+ {2}?";
    let pick = |random: &mut Rng, list: &'static str| {
        random.choice(list.split(' ').collect::<Vec<_>>()).unwrap()
    };
    let mut pattern = String::new();
    for i in 0..random.usize(1..5) {
        pattern += if i > 0 && random.u8(..4) == 0 { "|" } else { "" };
        match random.u8(..8) {
            0 => pattern += pick(random, ASSERTIONS),
            // Engines differ on a loop whose body can be empty, so each group takes a character.
            1 | 2 if depth > 0 => {
                let (open, inner) = (pick(random, "(?: (?>"), random_pattern(random, depth - 1));
                pattern += &format!(
                    "{open}(?:{inner}){}){}",
                    pick(random, ATOMS),
                    pick(random, QUANTIFIERS)
                );
            }
            3 => pattern += &format!("(?i:{})", pick(random, r"a s É [a-s] [^a] \p{Lu} \P{Ll}")),
            4 => pattern += pick(random, ATOMS),
            _ => pattern.extend([pick(random, ATOMS), pick(random, QUANTIFIERS)]),
        }
    }
    pattern
}

#[test]
fn patterns_mean_what_they_mean_to_their_references() {
    let rows: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../../tests/recorded/regexes.json")).unwrap();
    let mut faults = Vec::new();
    for row in rows {
        let tiktokens = row["tiktoken"].as_str().map(|source| from_tiktoken(source).unwrap().0);
        let source = tiktokens.as_deref().or(row["oniguruma"].as_str()).unwrap();
        let is_right = if let Some(text) = row["text"].as_str() {
            let (found, mut result) =
                (matches(&compile(source).unwrap(), text), String::from(text));
            if tiktokens.is_some() {
                result = found.into_iter().map(|range| &text[range]).collect();
            } else {
                found.into_iter().rev().for_each(|range| result.replace_range(range, "_"));
            }
            row["result"] == result
        } else {
            let set = parse(source, Dialect::Oniguruma).unwrap().alternatives[0].first().0;
            let sum = |end: u32| i64::from(end) * (i64::from(end) - 1) / 2;
            let halves =
                set.ranges().flat_map(|r| [r.start..r.end.min(0xD800), r.start.max(0xE000)..r.end]);
            let census =
                halves.filter(|range| !range.is_empty()).fold([0, 0], |[count, total], r| {
                    [count + r.len() as i64, total + sum(r.end) - sum(r.start)]
                });
            row["members"] == serde_json::json!(census)
        };
        faults.extend((!is_right).then(|| format!("{row}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn random_patterns_match_as_in_fancy_regex() {
    let mut random = Rng::with_seed(1);
    for _ in 0..100 {
        let source = random_pattern(&mut random, 2);
        let ours = compile(&from_tiktoken(&source).unwrap().0).unwrap();
        // The look-ahead keeps fancy-regex on its own backtracking engine.
        let theirs = fancy_regex::Regex::new(&format!("(?:{source})(?=|)")).unwrap();
        for _ in 0..20 {
            let text = random_text(&mut random, 12);
            let expected: Vec<_> =
                theirs.find_iter(&text).map(|one| one.unwrap().range()).collect();
            assert_eq!(matches(&ours, &text), expected, "{source} in {text:?}");
        }
    }
}

#[test]
fn a_single_class_matches_as_in_fancy_regex_at_every_alignment() {
    let mut random = Rng::with_seed(1);
    for source in [" {2,}", r"\s+", r"\p{N}{1,3}", "[0-9][0-9]", r"[^\s\p{L}]+", "(?:😀|-)+", "a "]
    {
        let (ours, theirs) = (compile(source).unwrap(), fancy_regex::Regex::new(source).unwrap());
        assert!(!matches!(ours, Matcher::General(_)), "{source}");
        for _ in 0..150 {
            let text = random_text(&mut random, 150);
            let expected: Vec<_> =
                theirs.find_iter(&text).map(|one| one.unwrap().range()).collect();
            assert_eq!(matches(&ours, &text), expected, "{source} in {text:?}");
        }
    }
}

#[test]
fn what_is_said_of_a_border_holds_in_any_text() {
    let (mut random, mut cuts) = (Rng::with_seed(2), 0);
    for _ in 0..150 {
        let source = from_tiktoken(&random_pattern(&mut random, 1)).unwrap().0;
        let matcher = compile(&source).unwrap();
        for _ in 0..20 {
            let (left, right) = (random_text(&mut random, 5), random_text(&mut random, 5));
            let (before, after) = (left.chars().last().unwrap(), right.chars().next().unwrap());
            let whole = matches(&matcher, &format!("{left}{right}"));
            if let Some(covered) = matcher.covers(after) {
                assert_eq!(whole.iter().any(|one| one.contains(&left.len())), covered, "{source}");
            }
            if !matcher.may_join(before, after) {
                let moved = |one: Range<usize>| one.start + left.len()..one.end + left.len();
                let mut apart = matches(&matcher, &left);
                apart.extend(matches(&matcher, &right).into_iter().map(moved));
                assert_eq!(whole, apart, "{source} in {left:?} {right:?}");
                cuts += 1;
            }
        }
    }
    assert!(cuts > 300);
}

#[test]
fn tiktokens_dialect_is_respelled_where_it_differs() {
    for (theirs, ours) in [
        (r"^a|\s+$|[$^]|\$", r"\Aa|\s+\z|[$^]|\$"),
        (r"x\p{N}{1,3}+y", r"x(?>\p{N}{1,3})y"),
        (r"(a|[)b]){2}+[^]a[b]]{2,}+", r"(?>(a|[)b]){2})(?>[^]a[b]]{2,})"),
        (r"\pL++\u{1F600}\xE9{3}?\p{sc=Han}", r"\p{L}++\x{1F600}\x{E9}{3}\p{Han}"),
        (r"(?P<word>\w+)", r"(?<word>[\w\u200C\u200D]+)"),
        (
            r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
            patterns::GPT2,
        ),
    ] {
        assert_eq!(from_tiktoken(theirs).unwrap().0, ours);
    }
    for pattern in [r"[\w--\d]", "[[:alpha:]]", "(?m)^a", "(?is:.)", "a(?i)b|c", r"\<"] {
        assert_eq!(from_tiktoken(pattern).unwrap_err().kind(), ErrorKind::Unsupported, "{pattern}");
    }
}

#[test]
fn a_pattern_that_would_take_all_the_memory_or_stack_is_refused() {
    let sources = [
        "(".repeat(9999),
        "[".repeat(9999),
        format!("a{}", "{2,3}".repeat(99)),
        r"\p{Zs}".repeat(99999),
    ];
    for source in sources {
        assert!(compile(&source).is_err());
    }
}

#[test]
fn a_failed_run_is_not_tried_again_from_each_of_its_characters() {
    let text = format!("{}x ", " ".repeat(1 << 20));
    assert_eq!(matches(&compile(r"\s+$|y").unwrap(), &text).len(), 1);
}
