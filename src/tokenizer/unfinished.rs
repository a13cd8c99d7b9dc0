//! The tokens of a text's beginning that no continuation could change.
//!
//! This is what lets a caller stop early. What follows can reach back in three ways: it can
//! complete an added token, it can change a run of whitespace or marks of any length, and it can
//! move the borders of the last two words.

use super::{
    options::TextOptions,
    tables::{Scratch, Tables},
};
use crate::{
    Result, Tokens,
    spec::{Pattern, PreTokenizer},
    text::unicode::{Class, class},
};

/// More than a normaliser's rule or a contraction looks ahead.
const MARGIN: usize = 16;

impl Tables {
    pub(super) fn tokenize_settled(
        &self,
        text: &str,
        options: &TextOptions,
        tokens: &mut Tokens,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Some(look_ahead) = self.pipeline.look_ahead() else { return Ok(()) };
        let mut all = Tokens::default();
        self.tokenize(
            text,
            &TextOptions { offsets: true, unfinished: false, ..*options },
            &mut all,
            scratch,
        )?;
        let count = self.count_settled(text, &all, look_ahead + MARGIN, options.sample.is_none());
        tokens.ids.extend_from_slice(&all.ids[..count]);
        if options.offsets {
            tokens.spans.extend_from_slice(&all.spans[..count]);
            tokens.words.extend_from_slice(&all.words[..count]);
        }
        Ok(())
    }

    fn count_settled(
        &self,
        text: &str,
        tokens: &Tokens,
        margin: usize,
        is_best_spelling: bool,
    ) -> usize {
        // Normalisers may shrink the text or stretch it, so the margin is kept in both measures.
        let Some(&[margin_start, _]) = tokens.spans.iter().nth_back(margin) else { return 0 };
        let horizon =
            text.floor_char_boundary(text.len().saturating_sub(margin).min(margin_start as usize));
        let is_loose = |c| matches!(class(c), Class::Whitespace | Class::Mark | Class::Other);
        let horizon = text[..horizon].trim_end_matches(is_loose).len() as u32;
        let within = tokens.spans.iter().position(|span| span[1] >= horizon).unwrap_or(0);

        let last_word = tokens.words[within];
        let may_cut_words = is_best_spelling && self.has_fixed_word_starts();
        let is_firm = |&at: &usize| match tokens.words[at] {
            word if word != tokens.words[at - 1] => word + 2 <= last_word,
            _ => may_cut_words && self.model.is_firm_between(tokens.ids[at - 1], tokens.ids[at]),
        };
        (1..=within).rev().find(is_firm).unwrap_or(0)
    }

    /// Whether a word's first tokens can be told before its end is known, which matters where a
    /// whole text is one word.
    fn has_fixed_word_starts(&self) -> bool {
        !self
            .spec
            .pre_tokenizers
            .iter()
            .any(|stage| matches!(stage, PreTokenizer::Split { pattern: Pattern::Regex(_), .. }))
    }
}
