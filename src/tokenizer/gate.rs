//! Which added tokens one call lets the text spell.

use super::{
    added::{AddedTokens, Rule},
    control::Controls,
    options::{AllowedSpecial, TextOptions},
};
use crate::table::id_set::IdSet;
use core::ops::Range;

pub struct Gate<'a> {
    pub controls: &'a Controls,
    allowed: Allowed<'a>,
    plain: &'a [Range<usize>],
}

enum Allowed<'a> {
    All,
    /// All but the special tokens, which is how the references keep those out of a text.
    Ordinary,
    /// These control tokens and no other, not even from the model.
    Only(&'a [u32]),
}

impl<'a> Gate<'a> {
    #[inline]
    pub fn new(options: &TextOptions<'a>, controls: &'a Controls, allows_special: bool) -> Self {
        let allowed = match options.allowed_special {
            AllowedSpecial::All => Allowed::All,
            AllowedSpecial::ByFormat if allows_special => Allowed::All,
            AllowedSpecial::ByFormat => Allowed::Ordinary,
            AllowedSpecial::None => Allowed::Only(&[]),
            AllowedSpecial::Only(ids) => Allowed::Only(ids),
        };
        Self { controls, allowed, plain: options.plain }
    }

    /// Whether [`lets`](Self::lets) will ask where in the text a token is.
    pub fn needs_places(&self) -> bool {
        !self.plain.is_empty()
    }

    pub fn lets_any(&self, tokens: &AddedTokens) -> bool {
        tokens.has_ordinary || !matches!(self.allowed, Allowed::Ordinary | Allowed::Only([]))
    }

    #[inline]
    pub fn lets(&self, rule: &Rule, place: impl FnOnce() -> Range<usize>) -> bool {
        let is_plain = |found: Range<usize>| {
            let next = self.plain.partition_point(|plain| plain.end <= found.start);
            self.plain.get(next).is_some_and(|plain| plain.start < found.end)
        };
        let is_allowed = match self.allowed {
            Allowed::All => true,
            Allowed::Ordinary => !rule.special,
            Allowed::Only(ids) => !self.controls.ids.contains(rule.id) || ids.contains(&rule.id),
        };
        is_allowed && (self.plain.is_empty() || !is_plain(place()))
    }

    /// The tokens that the model must spell words without. Those that are allowed are among them,
    /// as they have been picked out before it sees the text.
    #[inline]
    pub fn banned(&self) -> &'a IdSet {
        let is_strict = matches!(self.allowed, Allowed::Only(_)) || !self.plain.is_empty();
        if is_strict { &self.controls.ids } else { IdSet::EMPTY }
    }
}
