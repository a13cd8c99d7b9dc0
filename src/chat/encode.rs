//! From a prompt to its tokens, with no markers but the template's own.

use super::markers::{Markers, Spelling};
use crate::{AllowedSpecial, Result, TextOptions, Tokenizer, Tokens, error::bail};
use alloc::vec::Vec;
use core::ops::Range;

/// What turns a prompt into tokens: a [`Tokenizer`], or a way to reach one that lives elsewhere.
pub trait PromptEncoder {
    /// The tokens of `text`, with their spans if `offsets` are wanted, and no start or end token.
    /// Every added token matches, unless it overlaps one of the sorted `plain` ranges.
    fn encode_prompt(&self, text: &str, plain: &[Range<usize>], offsets: bool) -> Result<Tokens>;
}

impl PromptEncoder for Tokenizer {
    fn encode_prompt(&self, text: &str, plain: &[Range<usize>], offsets: bool) -> Result<Tokens> {
        let allowed_special = AllowedSpecial::All;
        let options = TextOptions { allowed_special, offsets, plain, ..TextOptions::default() };
        let mut tokens = Tokens::default();
        self.tokenize_into(text, &options, &mut tokens)?;
        Ok(tokens)
    }
}

pub struct Guard<'a> {
    pub encoder: &'a dyn PromptEncoder,
    pub markers: &'a Markers,
    /// Any text may hold characters that the vocabulary lacks.
    pub unknown_id: Option<u32>,
    pub offsets: bool,
}

impl Guard<'_> {
    /// Of the `spellings` in `text`, only the authored ones become tokens.
    pub fn encode(&self, text: &str, spellings: &[Spelling]) -> Result<Tokens> {
        let forged = spellings.iter().filter(|spelling| !spelling.is_authored);
        let plain: Vec<_> = forged.map(|spelling| spelling.range.clone()).collect();
        // That is nearly always enough. But a normaliser can make a marker of a look-alike, and a
        // model can have one as an ordinary piece, so the ids have the last word.
        let tokens = self.encoder.encode_prompt(text, &plain, self.offsets)?;
        if self.has_no_others(&tokens.ids, spellings) {
            return Ok(tokens);
        }
        let tokens = self.encode_strictly(text, spellings)?;
        if !self.has_no_others(&tokens.ids, spellings) {
            bail!(
                ChatTemplate,
                option = "allowed_special",
                "a message holds text that this vocabulary can only spell as one of its markers; \
                 remove that text, or if you trust the messages, allow all markers"
            );
        }
        Ok(tokens)
    }

    fn has_no_others(&self, ids: &[u32], spellings: &[Spelling]) -> bool {
        let mut authored = spellings.iter().filter(|spelling| spelling.is_authored);
        let mut found =
            ids.iter().filter(|&&id| self.markers.has(id) && Some(id) != self.unknown_id);
        found.all(|&id| authored.any(|spelling| spelling.id == id))
    }

    /// Lets no added token match but the authored markers, and cuts each forged one in two.
    fn encode_strictly(&self, text: &str, spellings: &[Spelling]) -> Result<Tokens> {
        let (mut all, mut start) = (Tokens::default(), 0);
        for stretch in spellings.split_inclusive(|spelling| !spelling.is_authored).chain([&[][..]])
        {
            let end = match stretch.last() {
                Some(Spelling { range, is_authored: false, .. }) => {
                    text.ceil_char_boundary(range.start + 1)
                }
                _ => text.len(),
            };
            let (mut plain, mut from) = (Vec::new(), 0);
            for Spelling { range, .. } in stretch.iter().filter(|spelling| spelling.is_authored) {
                plain.push(from..range.start - start);
                from = range.end - start;
            }
            plain.push(from..end - start);
            plain.retain(|range| !range.is_empty());
            let tokens = self.encoder.encode_prompt(&text[start..end], &plain, self.offsets)?;
            all.ids.extend(tokens.ids);
            all.spans.extend(tokens.spans.iter().map(|span| span.map(|at| at + start as u32)));
            start = end;
        }
        Ok(all)
    }
}
