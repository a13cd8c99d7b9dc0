use super::spellings::Spellings;
use crate::Result;
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;
use once_cell::race::OnceBox;

/// The spelling of each id.
///
/// Spellings are those of tokenizer.json: a byte-level vocabulary has `Ġaward`.
#[derive(Clone, Default)]
pub struct Vocab {
    sizes: Sizes,
    /// Unused while there is a `deferred`.
    own: Spellings,
    deferred: Option<Arc<Deferred>>,
}

/// What is known of a vocabulary without its spellings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sizes {
    pub ids: u32,
    /// The ids that have no token.
    pub holes: u32,
    /// The bytes of the longest spelling.
    pub longest: usize,
}

/// Spellings that are worked out when a call first needs one. Counting with BPE needs none.
struct Deferred {
    single_chars: Vec<(u32, char)>,
    spell: Box<dyn Fn() -> Spellings + Send + Sync>,
    spellings: OnceBox<Spellings>,
}

impl Vocab {
    /// An empty vocabulary with room for so many tokens, and bytes of them all together.
    pub fn with_capacity(tokens: usize, bytes: usize) -> Self {
        Self { own: Spellings::with_capacity(tokens, bytes), ..Self::default() }
    }

    /// A vocabulary whose spellings `spell` gives when they are first needed.
    pub(crate) fn deferred(
        sizes: Sizes,
        single_chars: Vec<(u32, char)>,
        spell: Box<dyn Fn() -> Spellings + Send + Sync>,
    ) -> Self {
        let deferred = Deferred { single_chars, spell, spellings: OnceBox::new() };
        Self { sizes, own: Spellings::default(), deferred: Some(Arc::new(deferred)) }
    }

    #[inline]
    fn spellings(&self) -> &Spellings {
        self.deferred.as_ref().map_or(&self.own, |deferred| deferred.spellings())
    }

    /// Gives `token` the next id, and returns it.
    pub fn push(&mut self, token: &str) -> Result<u32> {
        self.push_next(Some(token))
    }

    /// Leaves the next id unused.
    pub fn push_hole(&mut self) -> Result<u32> {
        self.push_next(None)
    }

    #[inline(never)]
    fn push_next(&mut self, token: Option<&str>) -> Result<u32> {
        if let Some(deferred) = self.deferred.take() {
            self.own = deferred.spellings().clone();
        }
        self.own.push(token)?;
        let Sizes { ids, holes, longest } = &mut self.sizes;
        *ids += 1;
        *holes += u32::from(token.is_none());
        *longest = token.map_or(0, str::len).max(*longest);
        Ok(*ids - 1)
    }

    /// Gives back unused room.
    pub fn shrink_to_fit(&mut self) {
        self.own.shrink_to_fit();
    }

    /// The highest id plus one.
    pub fn len(&self) -> u32 {
        self.sizes.ids
    }

    /// The number of ids that have a token.
    pub fn count(&self) -> u32 {
        self.sizes.ids - self.sizes.holes
    }

    /// The bytes of the longest spelling.
    pub fn longest(&self) -> usize {
        self.sizes.longest
    }

    /// The bytes of all the spellings together.
    pub fn text_len(&self) -> usize {
        self.spellings().text_len()
    }

    /// Whether there are no ids.
    pub fn is_empty(&self) -> bool {
        self.sizes.ids == 0
    }

    /// Whether a token has `id`.
    #[inline]
    pub fn has(&self, id: u32) -> bool {
        id < self.sizes.ids && (self.sizes.holes == 0 || self.get(id).is_some())
    }

    /// The spelling of `id`.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        if id < self.sizes.ids { self.spellings().get(id) } else { None }
    }

    /// The text from the start of the spelling of `id` on, and the length of that spelling.
    #[inline]
    pub(crate) fn text_from(&self, id: u32) -> (&[u8], usize) {
        self.spellings().text_from(id)
    }

    /// Finds one token, where indexing them all would cost more than a search.
    #[inline(never)]
    pub fn find(&self, token: &str) -> Option<u32> {
        (0..self.len()).rfind(|&id| self.get(id) == Some(token))
    }

    /// Each id that has a token, with its spelling, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        self.spellings().iter()
    }

    /// The tokens that are one character, in order. This needs no deferred spellings.
    pub(crate) fn single_chars(&self) -> Vec<(u32, char)> {
        match &self.deferred {
            Some(deferred) => deferred.single_chars.clone(),
            None => self.own.single_chars(),
        }
    }
}

impl Deferred {
    #[inline(never)]
    fn spellings(&self) -> &Spellings {
        self.spellings.get_or_init(|| Box::new((self.spell)()))
    }
}

impl PartialEq for Vocab {
    fn eq(&self, other: &Self) -> bool {
        self.spellings() == other.spellings()
    }
}

impl Eq for Vocab {}

impl fmt::Debug for Vocab {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
