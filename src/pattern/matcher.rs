//! A pattern, compiled to the simplest thing that finds it.

use super::{
    char_class::CharClass,
    general::Program,
    syntax::{Dialect, Node, Parsed, Run, UNBOUNDED, parse},
};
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
    General(Box<Program>),
}

impl Matcher {
    pub fn new(pattern: &Pattern) -> Result<Self> {
        match pattern {
            Pattern::Regex(source) => Self::of_parsed(parse(source, Dialect::Oniguruma)?),
            Pattern::Literal(text) => Ok(match text.parse() {
                Ok(c) => Self::each(CharClass::only(c)),
                Err(_) => Self::Literal(text.clone()),
            }),
        }
    }

    pub(super) fn of_parsed(parsed: Parsed) -> Result<Self> {
        Ok(match &parsed.alternatives[..] {
            &[Node::Run(Run { ref set, least: least @ 1.., most, .. })] => {
                let most = if most == UNBOUNDED { usize::MAX } else { most as usize };
                Self::Class { class: CharClass::new(0, set.clone()), least: least as usize, most }
            }
            [only] if let Some(text) = only.as_literal() => Self::Literal(text),
            _ => Self::General(Program::new(parsed)?.into()),
        })
    }

    /// Each member of `class` is a match.
    pub fn each(class: CharClass) -> Self {
        Self::Class { class, least: 1, most: 1 }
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
            Self::General(program) => program.find_all(text, found)?,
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
