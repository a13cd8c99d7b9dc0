//! Reads a pattern as a row of known alternatives.

use super::{Contractions, Digits, Family, Letters, Scanner};
use crate::spec::patterns::GPT2;

const CONTRACTIONS: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const LEADER: &str = r"[^\r\n\p{L}\p{N}]?";
const CAPITALS: &str = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]";
const SMALL: &str = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]";
const WHITESPACE: &str = r"\s*[\r\n]+|\s+(?!\S)|\s+";
const DEEPSEEK: &str = concat!(
    r##"[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"##,
    r"|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|",
);

impl Scanner {
    /// The scanner that splits exactly as `pattern` does, if there is one.
    pub fn recognize(pattern: &str) -> Option<Self> {
        // Some files hold the line breaks themselves, not their escapes.
        let pattern = pattern.replace("\r\n", r"\r\n");
        let mut rest = Unread(&pattern);
        let plain = Self {
            family: Family::Gpt2,
            letters: Letters::Plain,
            digits: Digits::Run,
            contractions: Contractions::LowerCaseWords,
            slashes_follow_symbols: false,
            final_whitespace_is_whole: false,
        };
        let scanner = if rest.take(&[GPT2]) {
            plain
        } else if rest.take(&[DEEPSEEK, WHITESPACE]) {
            Self {
                family: Family::DeepSeek,
                letters: Letters::WithMarks,
                digits: Digits::Unmatched,
                contractions: Contractions::Ignored,
                ..plain
            }
        } else {
            rest.take_gpt4()?
        };
        rest.0.is_empty().then_some(scanner)
    }
}

struct Unread<'a>(&'a str);

impl Unread<'_> {
    /// Reads all of `parts`, or nothing.
    fn take(&mut self, parts: &[&str]) -> bool {
        let rest = parts.iter().try_fold(self.0, |rest, part| rest.strip_prefix(part));
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn take_one_of<T: Copy>(&mut self, choices: &[(&[&str], T)]) -> Option<T> {
        choices.iter().find(|(parts, _)| self.take(parts)).map(|&(_, meaning)| meaning)
    }

    fn take_gpt4(&mut self) -> Option<Scanner> {
        let own_words = self.take(&[CONTRACTIONS, "|"]);
        let unsuffixed = if own_words { Contractions::Words } else { Contractions::Ignored };
        let (ends_small, starts_capital) = (
            [LEADER, CAPITALS, "*", SMALL, "+"].concat(),
            [LEADER, CAPITALS, "+", SMALL, "*"].concat(),
        );
        let (letters, contractions) = self.take_one_of(&[
            (&[LEADER, r"\p{L}+|"], (Letters::Plain, unsuffixed)),
            (&[LEADER, r"[\p{L}\p{M}]+|"], (Letters::WithMarks, unsuffixed)),
            (&[&ends_small, "|", &starts_capital, "|"], (Letters::ByCase, unsuffixed)),
            (
                &[&ends_small, CONTRACTIONS, "?|", &starts_capital, CONTRACTIONS, "?|"],
                (Letters::ByCase, Contractions::Suffixes),
            ),
        ])?;
        let digits = self
            .take_one_of(&[(&[r"\p{N}|"], Digits::Single), (&[r"\p{N}{1,3}|"], Digits::Triples)])?;
        let symbols = match letters {
            Letters::WithMarks => r" ?[^\s\p{L}\p{M}\p{N}]+",
            _ => r" ?[^\s\p{L}\p{N}]+",
        };
        let slashes_follow_symbols = self
            .take_one_of(&[(&[symbols, r"[\r\n]*|"], false), (&[symbols, r"[\r\n/]*|"], true)])?;
        let final_whitespace_is_whole = self.take(&[r"\s+\z|"]);
        let one_rule_for_contractions = own_words == (contractions == Contractions::Words);
        (self.take(&[WHITESPACE]) && one_rule_for_contractions).then_some(Scanner {
            family: Family::Gpt4,
            letters,
            digits,
            contractions,
            slashes_follow_symbols,
            final_whitespace_is_whole,
        })
    }
}
