//! Which added tokens one call lets the text spell.

use super::{AllowedSpecial, TextOptions};
use crate::tokenizer::added::{AddedTokens, Rule};
use core::ops::Range;

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    /// `None` for all.
    special_ids: Option<&'a [u32]>,
    plain: &'a [Range<usize>],
}

impl<'a> Gate<'a> {
    pub fn new(options: &TextOptions<'a>, allows_special: bool) -> Self {
        let special_ids = match options.allowed_special {
            AllowedSpecial::All => None,
            AllowedSpecial::ByFormat if allows_special => None,
            AllowedSpecial::ByFormat | AllowedSpecial::None => Some(&[][..]),
            AllowedSpecial::Only(ids) => Some(ids),
        };
        Self { special_ids, plain: options.plain }
    }

    pub fn lets_any(self, tokens: &AddedTokens) -> bool {
        tokens.has_ordinary || self.special_ids.is_none_or(|ids| !ids.is_empty())
    }

    pub fn lets(self, rule: &Rule, place: impl FnOnce() -> Range<usize>) -> bool {
        let is_plain = |found: Range<usize>| {
            let next = self.plain.partition_point(|plain| plain.end <= found.start);
            self.plain.get(next).is_some_and(|plain| plain.start < found.end)
        };
        (!rule.special || self.special_ids.is_none_or(|ids| ids.contains(&rule.id)))
            && (self.plain.is_empty() || !is_plain(place()))
    }
}
