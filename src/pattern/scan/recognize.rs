//! Reads a parsed pattern as a row of known alternatives.

use super::rules::{Contractions, Digits, Family, Letters, Scanner};
use crate::{
    pattern::syntax::{Dialect, Node, parse},
    text::unicode::CharSet,
};
use alloc::{string::String, vec::Vec};

const GPT2: &str = r" ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+";
const DEEPSEEK: &str = concat!(
    r"[!-/:-@\[-`{-~][A-Za-z]+",
    r"|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*",
);
const LEADER: &str = r"[^\r\n\p{L}\p{N}]?";

impl Scanner {
    /// The scanner that splits exactly as a pattern with these alternatives does, if there is one.
    pub fn recognize(alternatives: &[Node]) -> Option<Self> {
        let starts_with_apostrophe = |node: &&Node| node.first().0 == CharSet::only('\'');
        let (words, rest) =
            alternatives.split_at(alternatives.iter().take_while(starts_with_apostrophe).count());
        let (mut scanner, mut rest) = (Self::GPT2, Unread(rest));
        scanner.contractions = Contractions::Ignored;
        if !words.is_empty() {
            (scanner.contractions, scanner.long_s_is_s) = contractions(words)?;
        }
        if rest.take(&[GPT2]) {
            // This adds nothing to the next alternative, as line breaks have no rule here.
            rest.take(&[r"\s+\z"]);
        } else {
            if words.is_empty() && rest.take(&[DEEPSEEK]) {
                (scanner.family, scanner.letters) = (Family::DeepSeek, Letters::WithMarks);
                scanner.digits = Digits::Unmatched;
            } else {
                rest.take_gpt4(&mut scanner)?;
            }
            scanner.final_whitespace_is_whole = rest.take(&[r"\s+\z"]);
            (rest.take(&[r"\s*[\r\n]+"]) || rest.take(&[r"\s*[\r\n]"])).then_some(())?;
        }
        rest.take(&[r"\s+(?!\S)"]).then_some(())?;
        // Only a lone space before a word is left by now.
        scanner.skips_lone_spaces = !(rest.take(&[r"\s+"]) || rest.take(&[r"\s"]));
        let gaps_may_touch = scanner.skips_lone_spaces && scanner.family == Family::DeepSeek;
        (rest.0.is_empty() && !gaps_may_touch).then_some(scanner)
    }
}

/// The alternatives that have not been recognised yet.
struct Unread<'a>(&'a [Node]);

impl Unread<'_> {
    /// Reads the alternatives that `parts` spell together, or nothing.
    fn take(&mut self, parts: &[&str]) -> bool {
        let rest = self.0.strip_prefix(&alternatives(parts)[..]);
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn take_gpt4(&mut self, scanner: &mut Scanner) -> Option<()> {
        scanner.family = Family::Gpt4;
        if self.take(&[LEADER, r"[\p{L}\p{M}]+"]) {
            scanner.letters = Letters::WithMarks;
        } else if !self.take(&[LEADER, r"\p{L}+"]) {
            self.take_cased_letters(scanner)?;
        }
        scanner.digits = match self.take(&[r"\p{N}"]) {
            true => Digits::Single,
            false => self.take(&[r"\p{N}{1,3}"]).then_some(Digits::Triples)?,
        };
        let symbols = match scanner.letters {
            Letters::WithMarks => r" ?[^\s\p{L}\p{M}\p{N}]+",
            _ => r" ?[^\s\p{L}\p{N}]+",
        };
        scanner.slashes_follow_symbols = self.take(&[symbols, r"[\r\n/]*"]);
        (scanner.slashes_follow_symbols || self.take(&[symbols, r"[\r\n]*"])).then_some(())
    }

    /// o200k's two alternatives for letters, which may both end in an optional contraction.
    fn take_cased_letters(&mut self, scanner: &mut Scanner) -> Option<()> {
        let ([first, second], rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        let (first, suffix) = first.parts().split_at_checked(3)?;
        let second = second.parts().strip_suffix(suffix)?;
        match suffix {
            [] => {}
            [Node::Repeat { node, least: 0, most: 1, lazy: false }] => {
                let (kind, long_s_is_s) = contractions(core::slice::from_ref(node))?;
                let is_only_rule = scanner.contractions == Contractions::Ignored;
                (kind == Contractions::Words && is_only_rule).then_some(())?;
                (scanner.contractions, scanner.long_s_is_s) = (Contractions::Suffixes, long_s_is_s);
            }
            _ => return None,
        }
        let are_cases = |capitals, small| {
            let known = alternatives(&[
                LEADER, capitals, "*", small, "+|", LEADER, capitals, "+", small, "*",
            ]);
            known.iter().map(Node::parts).eq([first, second])
        };
        scanner.letters = Letters::ByCase;
        scanner.only_ascii_has_case = are_cases(r"[\p{L}\p{M}&&[^a-z]]", r"[\p{L}\p{M}&&[^A-Z]]");
        (scanner.only_ascii_has_case
            || are_cases(r"[\p{L}\p{M}&&\P{Ll}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"))
        .then_some(())
    }
}

#[inline(never)]
fn alternatives(parts: &[&str]) -> Vec<Node> {
    parse(&parts.concat(), Dialect::Oniguruma)
        .expect("the scanner's own patterns parse")
        .alternatives
}

/// Tells the contractions by the texts that they match, as they have many spellings. No text starts
/// with another, so their order does not matter. Also says whether `'ſ` is among them.
fn contractions(alternatives: &[Node]) -> Option<(Contractions, bool)> {
    let mut texts = Vec::new();
    for alternative in alternatives {
        texts.append(&mut extended(&[String::new()], alternative)?);
    }
    let kinds = [
        ("'s 't 're 've 'm 'll 'd", Contractions::LowerCaseWords, false),
        (&ANY_CASE[..ANY_CASE.len() - " 'ſ".len()], Contractions::Words, false),
        (ANY_CASE, Contractions::Words, true),
    ];
    let are_all = |list: &str| {
        list.split(' ').all(|one| texts.iter().any(|text| text == one))
            && texts.iter().all(|text| list.split(' ').any(|one| one == text))
    };
    kinds.into_iter().find(|kind| are_all(kind.0)).map(|(_, kind, long_s)| (kind, long_s))
}

const ANY_CASE: &str = "'s 'S 't 'T 're 'rE 'Re 'RE 've 'vE 'Ve 'VE 'm 'M 'll 'lL 'Ll 'LL 'd 'D 'ſ";

/// Each of `starts` followed by each text that `node` matches, if those are few and short.
fn extended(starts: &[String], node: &Node) -> Option<Vec<String>> {
    let mut texts = starts.to_vec();
    match node {
        Node::Run(run) if run.least == run.most && run.most <= 2 => {
            for _ in 0..run.most {
                for start in core::mem::take(&mut texts) {
                    for code in run.set.ranges().flatten() {
                        let mut text = start.clone();
                        text.push(char::from_u32(code).filter(|_| texts.len() < 64)?);
                        texts.push(text);
                    }
                }
            }
        }
        Node::Sequence(parts) if parts.len() <= 3 => {
            for part in parts {
                texts = extended(&texts, part)?;
            }
        }
        Node::Choice(alternatives) if alternatives.len() <= 64 => {
            texts.clear();
            for alternative in alternatives {
                texts.append(&mut extended(starts, alternative)?);
            }
        }
        _ => return None,
    }
    Some(texts)
}
