//! What a pattern can do at the border between two characters, whatever the rest of the text.

use super::{
    matcher::Matcher,
    syntax::{Node, Run, cannot_fail},
};

impl Matcher {
    /// False only if a text can be cut between `before` and `after`, and each side searched alone.
    pub fn may_join(&self, before: char, after: char) -> bool {
        match self {
            Self::Class { class, most, .. } => {
                *most > 1 && class.contains(before) && class.contains(after)
            }
            Self::Literal(text) => {
                let mut pairs = text.chars().zip(text.chars().skip(1));
                text.is_empty() || pairs.any(|pair| pair == (before, after))
            }
            Self::General(program) => program.nodes.iter().any(|alternative| {
                let ends = Ends::of(alternative, before, after);
                ends.joins || ends.is_optional
            }),
        }
    }

    /// Whether `c` is inside a match wherever it stands, or nowhere. `None` if that depends.
    pub fn covers(&self, c: char) -> Option<bool> {
        match self {
            Self::Class { class, least, .. } if class.contains(c) => (*least == 1).then_some(true),
            Self::Class { .. } => Some(false),
            Self::Literal(text) => (!text.contains(c)).then_some(false),
            Self::General(program) => {
                let ends = || program.nodes.iter().map(|node| Ends::of(node, c, c));
                if !ends().any(|ends| ends.takes_before) {
                    return Some(false);
                }
                let is_sure = program.nodes.iter().any(|node| matches_from(node.parts(), c));
                (is_sure && !ends().any(|ends| ends.is_optional)).then_some(true)
            }
        }
    }
}

/// What a part of a pattern can do with the two characters.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// It can take `before`, or look ahead at it.
    takes_before: bool,
    /// It can end by taking `before`.
    closes: bool,
    /// It can start by taking `after`, or by looking at it.
    opens: bool,
    /// It can take nothing.
    is_optional: bool,
    /// It can go from one to the other, or it depends on earlier text.
    joins: bool,
}

impl Ends {
    fn of(node: &Node, before: char, after: char) -> Self {
        let (of, nothing) = (|node| Self::of(node, before, after), Self::default());
        let empty = Self { is_optional: true, ..nothing };
        match *node {
            Node::Run(Run { ref set, least, most, .. }) => {
                let [closes, opens] = [before, after].map(|c| set.contains(c as u32));
                Self { takes_before: closes, closes, opens, ..nothing }.repeated(least, most)
            }
            Node::Sequence(ref parts) => parts.iter().map(of).fold(empty, Self::then),
            Node::Choice(ref alternatives) => alternatives.iter().map(of).fold(nothing, Self::or),
            Node::Repeat { ref node, least, most, .. } => of(node).repeated(least, most),
            Node::Atomic(ref node) | Node::Capture(_, ref node) => of(node),
            Node::Look { ref node, behind: false, .. } => {
                Self { closes: false, is_optional: true, ..of(node) }
            }
            Node::Look { .. } | Node::Backreference(_) => {
                Self { takes_before: true, joins: true, ..empty }
            }
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            takes_before: self.takes_before || other.takes_before,
            closes: self.closes || other.closes,
            opens: self.opens || other.opens,
            is_optional: self.is_optional || other.is_optional,
            joins: self.joins || other.joins,
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            takes_before: self.takes_before || next.takes_before,
            closes: next.closes || self.closes && next.is_optional,
            opens: self.opens || self.is_optional && next.opens,
            is_optional: self.is_optional && next.is_optional,
            joins: self.joins || next.joins || self.closes && next.opens,
        }
    }

    fn repeated(self, least: u32, most: u32) -> Self {
        let once_or_twice = if most > 1 { self.or(self.then(self)) } else { self };
        Self { is_optional: self.is_optional || least == 0, ..once_or_twice }
    }
}

/// Whether `parts` are sure to match at a `c`, and to take it.
fn matches_from(parts: &[Node], c: char) -> bool {
    for (i, part) in parts.iter().enumerate() {
        let Node::Run(run) = part else { break };
        let takes = run.most > 0 && run.set.contains(c as u32);
        if takes && run.least <= 1 && cannot_fail(&parts[i + 1..]) {
            return true;
        }
        if run.least > 0 || takes && run.possessive {
            break;
        }
    }
    false
}
