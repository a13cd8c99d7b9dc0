//! The parsed form of a pattern.
//!
//! Nodes are simplified as they are built, so that the usual spellings of one pattern come out
//! equal: `[0-9][0-9]` and `[0-9]{2}`, or `(?:a|b)+` and `(?>[ab]+)`.

use crate::text::unicode::CharSet;
use alloc::{boxed::Box, string::String, vec::Vec};

/// The `most` of `*` and `+`.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(PartialEq)]
pub enum Node {
    Run(Run),
    Sequence(Vec<Node>),
    /// The first alternative that leads to a match.
    Choice(Vec<Node>),
    Repeat {
        node: Box<Node>,
        least: u32,
        most: u32,
        lazy: bool,
    },
    /// `(?>…)`: once it has matched, it tries no other way.
    Atomic(Box<Node>),
    /// `(?=…)`, `(?!…)`, `(?<=…)` and `(?<!…)`. Anchors and word boundaries are made of these.
    Look {
        node: Box<Node>,
        behind: bool,
        negated: bool,
    },
    /// A group that a [`Node::Backreference`] may name, counted from 0.
    Capture(u32, Box<Node>),
    Backreference(u32),
}

/// As many characters of a set as there are, within bounds. A literal is a run of one.
#[derive(PartialEq)]
pub struct Run {
    pub set: CharSet,
    pub least: u32,
    pub most: u32,
    /// It gives none back when what follows fails.
    pub possessive: bool,
}

impl Node {
    /// One character of `set`.
    pub fn one_of(set: CharSet) -> Self {
        Self::Run(Run { set, least: 1, most: 1, possessive: true })
    }

    /// The set, if this is one character of it.
    pub fn as_one(&self) -> Option<&CharSet> {
        match self {
            Self::Run(Run { set, least: 1, most: 1, .. }) => Some(set),
            _ => None,
        }
    }

    /// The text, if this matches only that.
    pub fn as_literal(&self) -> Option<String> {
        let mut text = String::new();
        for part in self.parts() {
            // Longer runs are left as counts, which take less room.
            let Self::Run(Run { ref set, least: count @ ..=8, most, .. }) = *part else {
                return None;
            };
            let c = set.single().filter(|_| count == most)?;
            (0..count).for_each(|_| text.push(c));
        }
        Some(text)
    }

    pub fn sequence(nodes: Vec<Self>) -> Self {
        let mut flat = Vec::new();
        for node in nodes {
            node.into_parts().into_iter().for_each(|part| part.append_to(&mut flat));
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat) }
    }

    fn append_to(mut self, sequence: &mut Vec<Self>) {
        match (sequence.last(), &mut self) {
            // `aa+` is `a{2,}`.
            (Some(Self::Run(last)), Self::Run(run))
                if last.least == last.most && last.set == run.set =>
            {
                run.least = run.least.saturating_add(last.least);
                run.most = run.most.saturating_add(last.most);
            }
            // `(?=[ab])[bc]` is `b`.
            (
                Some(Self::Look { node, behind: false, negated }),
                Self::Run(Run { set, least: 1, most: 1, .. }),
            ) if let Some(seen) = node.as_one() => {
                *set = if *negated { set.without(seen) } else { set.intersection(seen) };
            }
            _ => return sequence.push(self),
        }
        sequence.pop();
        sequence.push(self);
    }

    pub fn choice(nodes: Vec<Self>) -> Self {
        let mut flat = Vec::new();
        for node in nodes {
            for mut alternative in node.into_alternatives() {
                if let Some(last) = flat.last().and_then(Self::as_one)
                    && let Some(set) = alternative.as_one()
                {
                    alternative = Self::one_of(set.union(last));
                    flat.pop();
                }
                flat.push(alternative);
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Choice(flat) }
    }

    pub fn repeat(self, least: u32, most: u32, lazy: bool) -> Self {
        match self {
            _ if (least, most) == (1, 1) => self,
            Self::Run(Run { set, least: 1, most: 1, .. }) if !lazy => {
                Self::Run(Run { set, least, most, possessive: least == most })
            }
            _ => Self::Repeat { node: self.into(), least, most, lazy },
        }
    }

    pub fn atomic(self) -> Self {
        match self {
            Self::Run(run) => Self::Run(Run { possessive: true, ..run }),
            _ => Self::Atomic(self.into()),
        }
    }

    /// What matches one after the other.
    pub fn parts(&self) -> &[Self] {
        if let Self::Sequence(parts) = self { parts } else { core::slice::from_ref(self) }
    }

    #[inline(never)]
    pub fn into_parts(self) -> Vec<Self> {
        if let Self::Sequence(parts) = self { parts } else { alloc::vec![self] }
    }

    #[inline(never)]
    pub fn into_alternatives(self) -> Vec<Self> {
        if let Self::Choice(alternatives) = self { alternatives } else { alloc::vec![self] }
    }

    /// The characters that a match can start with, and whether it can also be empty.
    pub fn first(&self) -> (CharSet, bool) {
        match self {
            Self::Run(run) => (run.set.clone(), run.least == 0),
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                let is_sequence = matches!(self, Self::Sequence(_));
                let (mut all, mut any_is_optional) = (CharSet::default(), is_sequence);
                for node in nodes {
                    let (first, is_optional) = node.first();
                    all = all.union(&first);
                    if is_sequence && !is_optional {
                        return (all, false);
                    }
                    any_is_optional |= is_optional;
                }
                (all, any_is_optional)
            }
            Self::Repeat { node, least, .. } => {
                let (first, is_optional) = node.first();
                (first, is_optional || *least == 0)
            }
            Self::Atomic(node) | Self::Capture(_, node) => node.first(),
            Self::Look { .. } => (CharSet::default(), true),
            Self::Backreference(_) => (CharSet::default().complement(), true),
        }
    }

    /// The most characters that a match can have.
    pub fn longest(&self) -> u32 {
        match self {
            Self::Run(run) => run.most,
            Self::Sequence(nodes) => nodes.iter().map(Self::longest).fold(0, u32::saturating_add),
            Self::Choice(nodes) => nodes.iter().map(Self::longest).fold(0, u32::max),
            Self::Repeat { node, most, .. } => node.longest().saturating_mul(*most),
            Self::Atomic(node) | Self::Capture(_, node) => node.longest(),
            Self::Look { .. } => 0,
            Self::Backreference(_) => UNBOUNDED,
        }
    }

    /// For one alternative of a whole pattern: makes each run possessive where that changes no
    /// match. The search then backtracks less, and `\p{L}+` equals tiktoken's `\p{L}++`.
    pub fn settle_runs(&mut self) {
        let mut parts = match self {
            Self::Sequence(parts) => &mut parts[..],
            _ => core::slice::from_mut(self),
        };
        while let Some(part) = parts.split_off_first_mut() {
            // Looking only so far ahead keeps this linear.
            if let (Self::Run(run), ..=8) = (part, parts.len()) {
                run.possessive |= cannot_fail(parts) || fails_before(&run.set, parts);
            }
        }
    }
}

/// Whether `parts` match anywhere, if only by taking nothing.
pub fn cannot_fail(parts: &[Node]) -> bool {
    parts
        .iter()
        .all(|part| matches!(part, Node::Run(Run { least: 0, .. }) | Node::Repeat { least: 0, .. }))
}

/// Whether `parts` are sure to fail where the next character is in `set`.
fn fails_before(set: &CharSet, parts: &[Node]) -> bool {
    for part in parts {
        if let Node::Look { node, behind: false, negated: true } = part
            && node.as_one().is_some_and(|barred| set.without(barred).is_empty())
        {
            return true;
        }
        let (first, is_optional) = part.first();
        let overlaps = !first.intersection(set).is_empty();
        if overlaps || !is_optional {
            return !overlaps;
        }
    }
    false
}
