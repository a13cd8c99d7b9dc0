//! A pattern, compiled to the simplest thing that finds it.

use super::{CharClass, Regex, RegexEngine, parse};
use crate::{Result, spec::Pattern};
use alloc::{boxed::Box, string::String};
use core::ops::Range;

pub enum Matcher {
    /// From `least` to `most` characters of a class, as many as there are.
    Class {
        class: CharClass,
        least: usize,
        most: usize,
    },
    Literal(String),
    General(Box<dyn Regex>),
}

impl Matcher {
    pub fn new(pattern: &Pattern, engine: RegexEngine) -> Result<Self> {
        Ok(match pattern {
            Pattern::Regex(source) if !parse::is_literal(source) => {
                match parse::repeated_class(source) {
                    Some((class, [least, most])) => Self::Class { class, least, most },
                    None => Self::General(engine(source)?),
                }
            }
            Pattern::Regex(literal) | Pattern::Literal(literal) => match literal.parse() {
                Ok(c) => Self::each(CharClass::only(c)),
                Err(_) => Self::Literal(literal.clone()),
            },
        })
    }

    /// Each member of `class` is a match.
    pub fn each(class: CharClass) -> Self {
        Self::Class { class, least: 1, most: 1 }
    }

    /// Whether a match can be told without looking any distance ahead.
    pub fn is_local(&self) -> bool {
        !matches!(self, Self::General(_))
    }

    /// Reports the byte range of each match in `text`, from left to right.
    pub fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()> {
        match self {
            // As in tokenizers, nothing matches here, not even an empty pattern.
            _ if text.is_empty() => {}
            Self::Class { class, least, most } => find_counted(class, *least, *most, text, found),
            Self::Literal(literal) => {
                text.match_indices(literal.as_str())
                    .for_each(|(at, _)| found(at..at + literal.len()));
            }
            Self::General(regex) => {
                // Engines differ on an empty match where the last one ended. Oniguruma has none.
                let mut last_end = None;
                regex.find_all(text, &mut |range| {
                    if last_end.replace(range.end) != Some(range.end) {
                        found(range);
                    }
                })?;
            }
        }
        Ok(())
    }
}

fn find_counted(
    class: &CharClass,
    least: usize,
    most: usize,
    text: &str,
    found: &mut dyn FnMut(Range<usize>),
) {
    let (mut start, mut count) = (0, 0);
    for mut block in class.blocks(text, 0) {
        if least > 1 {
            // Members with no neighbour, such as the single spaces that ` {2,}` meets all the time.
            let runs = block.runs();
            let lone = runs.starts & runs.ends >> 1;
            (block.starts, block.ends) = (block.starts ^ lone, block.ends ^ lone << 1);
        }
        let mut edges = block.starts | block.ends;
        while edges != 0 {
            let offset = edges.trailing_zeros();
            edges &= edges - 1;
            let (at, goes_on) = (block.at + offset as usize, block.starts >> offset & 1 != 0);
            if count == most || !goes_on {
                if count >= least {
                    found(start..at);
                }
                count = 0;
            }
            if count == 0 {
                start = at;
            }
            count += usize::from(goes_on);
        }
    }
}

#[cfg(all(test, feature = "regex"))]
mod tests {
    use super::*;
    use crate::pattern::default_engine;
    use alloc::vec::Vec;

    fn matches(matcher: &Matcher, text: &str) -> Vec<Range<usize>> {
        let mut all = Vec::new();
        matcher.find_all(text, &mut |found| all.push(found)).unwrap();
        all
    }

    fn compile(source: &str) -> Matcher {
        Matcher::new(&Pattern::Regex(source.into()), default_engine).unwrap()
    }

    #[test]
    fn simple_patterns_match_as_the_general_engine_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = [' ', ' ', ' ', '\n', 'a', 'é', '7', '7', '٣', '½', '中', '-', '😀'];
        let sources = [
            " {2,}",
            r"\s+",
            r"\p{N}{1,3}",
            r"\d{2}",
            "[0-9][0-9]",
            r"[^\s\p{L}]+",
            r"[\u4e00-龥\-]",
            "a ",
            "😀+",
        ];
        for source in sources {
            let (simple, general) =
                (compile(source), Matcher::General(default_engine(source).unwrap()));
            assert!(simple.is_local(), "{source}");
            for len in 0..150 {
                let text: String = (0..len).filter_map(|_| random.choice(alphabet)).collect();
                assert_eq!(
                    matches(&simple, &text),
                    matches(&general, &text),
                    "{source} in {text:?}"
                );
            }
        }
    }

    #[test]
    fn doubtful_patterns_go_to_the_general_engine() {
        for source in
            ["a*", "a+?", "a{2}+", "a{0,2}", "[a&&b]", "[[:alpha:]]", r"\w", "[a][a]+", "."]
        {
            assert!(!compile(source).is_local(), "{source}");
        }
    }
}
