//! The tokens that steer a model: special tokens, and the markers of a chat.

use crate::{
    Spec,
    features::FAMILIES,
    model::{Spelling, kept_whole},
    table::id_set::IdSet,
    text::marker::is_chat_marker,
};
use alloc::vec::Vec;

/// Which tokens are control tokens.
#[derive(Default)]
pub struct Controls {
    pub ids: IdSet,
    /// Whether the model has any of them in its vocabulary, and so may spell a word with one.
    pub are_in_model: bool,
    /// The unknown token and its spelling, if it is one of them.
    unknown: Option<(u32, Vec<u8>)>,
}

impl Controls {
    #[inline(never)]
    pub fn new(spec: &Spec, spelling: Spelling) -> Self {
        let mut controls = Self::default();
        let unknown = spec.model.unknown();
        let mut consider = |id: u32, content: &str, is_special: bool| {
            let templates = &spec.settings.chat_templates;
            let is_in_template = || templates.iter().any(|(_, source)| source.contains(content));
            if is_special || FAMILIES && is_chat_marker(content, is_in_template) {
                controls.ids.insert(id);
                controls.are_in_model |= id < spec.vocab.len();
                if Some(id) == unknown {
                    let mut text = Vec::new();
                    spelling.push_text(content, &mut text);
                    controls.unknown = Some((id, text));
                }
            }
        };
        spec.added_tokens
            .iter()
            .for_each(|token| consider(token.id, &token.content, token.special));
        kept_whole(spec).for_each(|(id, piece)| consider(id, piece, false));
        controls
    }

    /// Whether the model spelled `word` with a control token. The unknown token counts only where
    /// the word has its spelling, as it also stands for what cannot be spelled.
    #[inline]
    pub fn are_among(&self, ids: &[u32], word: &[u8]) -> bool {
        self.are_in_model
            && ids.iter().any(|&id| self.ids.contains(id))
            && self.are_spelled(ids, word)
    }

    /// The word may be a whole text with many unknown tokens, so it is searched only once.
    #[inline(never)]
    fn are_spelled(&self, ids: &[u32], word: &[u8]) -> bool {
        let Some((unknown, text)) = &self.unknown else { return true };
        ids.iter().any(|id| id != unknown && self.ids.contains(*id))
            || !text.is_empty() && word.windows(text.len()).any(|window| window == text)
    }
}
