//! Ids to spellings and back, over the vocabulary and the added tokens.

use super::pipeline::added_spellings;
use crate::{
    Result, Spec,
    normalize::Normalizers,
    spec::{AddedToken, VocabIndex},
    table::trie::Trie,
};
use alloc::{boxed::Box, string::String, vec::Vec};
use hashbrown::HashMap;
use once_cell::race::OnceBox;

pub struct Names {
    /// In the order of the spec's added tokens. As in tokenizers, they are the normalised forms.
    added_spellings: Vec<String>,
    added_by_id: HashMap<u32, u32>,
    /// Built on first use, as encoding needs neither.
    by_spelling: OnceBox<(Trie, VocabIndex)>,
}

impl Names {
    pub fn new(spec: &Spec) -> Result<Self> {
        let is_any_normalized = spec.added_tokens.iter().any(|token| token.normalized);
        let normalizers = if is_any_normalized { &spec.normalizers[..] } else { &[] };
        // Backwards, so that the first of two tokens with one id spells it.
        let places = spec.added_tokens.iter().enumerate().rev();
        Ok(Self {
            added_spellings: added_spellings(spec, &Normalizers::new(normalizers)?)?,
            added_by_id: places.map(|(place, token)| (token.id, place as u32)).collect(),
            by_spelling: OnceBox::new(),
        })
    }

    pub fn id(&self, spec: &Spec, token: &str) -> Option<u32> {
        let (added, vocab) = self.by_spelling.get_or_init(|| {
            let added = spec.added_tokens.iter().map(|token| (token.content.as_bytes(), token.id));
            Box::new((Trie::new(added), VocabIndex::new(&spec.vocab)))
        });
        added.get(token.as_bytes()).or_else(|| vocab.get(&spec.vocab, token))
    }

    #[inline]
    pub fn token<'a>(&'a self, spec: &'a Spec, id: u32) -> Option<&'a str> {
        match self.added_by_id.get(&id) {
            Some(&place) => Some(&self.added_spellings[place as usize]),
            None => spec.vocab.get(id),
        }
    }

    pub fn added<'a>(&self, spec: &'a Spec, id: u32) -> Option<&'a AddedToken> {
        self.added_by_id.get(&id).map(|&place| &spec.added_tokens[place as usize])
    }
}
