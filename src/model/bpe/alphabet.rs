//! The symbols that a word starts as, before any merge.

use super::{Symbol, pairs::NO_ID};
use crate::{
    Result,
    model::{Spelling, dictionary::Dictionary, unknown::Unknown},
    spec,
    text::utf8::char_len,
};
use alloc::vec::Vec;

/// A symbol for each byte or each character, and what happens where there is none.
pub struct Alphabet {
    /// The symbols that are a single byte, wherever it stands in a word, or else [`NO_ID`].
    pub bytes: [u32; 256],
    pub unknown: Unknown,
    drops_unknown: bool,
    fuse_unknown: bool,
    continuing_prefix: Vec<u8>,
    end_suffix: Vec<u8>,
    affixed: Vec<u8>,
}

impl Alphabet {
    pub fn new(model: &spec::Bpe, tokens: &Dictionary, unknown: Unknown) -> Self {
        let [continuing_prefix, end_suffix] =
            [&model.continuing_prefix, &model.end_suffix].map(|affix| {
                let mut text = Vec::new();
                tokens.lexicon.spelling.push_text(affix, &mut text);
                text
            });
        let is_plain = continuing_prefix.is_empty() && end_suffix.is_empty();
        Self {
            bytes: core::array::from_fn(|byte| {
                tokens.get(&[byte as u8]).filter(|_| is_plain).unwrap_or(NO_ID)
            }),
            drops_unknown: unknown.id.is_none() && model.missing_unknown.is_none(),
            unknown,
            fuse_unknown: model.fuse_unknown,
            continuing_prefix,
            end_suffix,
            affixed: Vec::new(),
        }
    }

    /// Whether a character's symbol depends on its place in the word.
    pub fn has_affixes(&self) -> bool {
        !(self.continuing_prefix.is_empty() && self.end_suffix.is_empty())
    }

    /// Whether the symbols of a word could change if it were cut between these two bytes, as
    /// unknown characters fuse, or vanish and let their neighbours meet.
    pub fn keeps_together(&self, left: u8, right: u8, has_every_byte: bool) -> bool {
        let [left_known, right_known] =
            [left, right].map(|byte| self.bytes[byte as usize] != NO_ID);
        match self.unknown.id {
            _ if has_every_byte => false,
            Some(_) => !right_known && (self.fuse_unknown || self.unknown.falls_back()),
            None => !(left_known && right_known),
        }
    }

    /// Fills `symbols`, and says whether there is one for each byte.
    #[inline]
    pub fn spell(
        &mut self,
        word: &[u8],
        tokens: &Dictionary,
        symbols: &mut Vec<Symbol>,
    ) -> Result<bool> {
        let mut has_all = true;
        symbols.clear();
        symbols.extend(word.iter().enumerate().map(|(at, &byte)| {
            let id = self.bytes[byte as usize];
            has_all &= id != NO_ID;
            Symbol { id, end: at as u32 + 1 }
        }));
        match tokens.lexicon.spelling {
            _ if has_all => {}
            Spelling::Bytes if self.drops_unknown => symbols.retain(|symbol| symbol.id != NO_ID),
            Spelling::Bytes => _ = self.unknown.id_for(word)?,
            _ => self.spell_chars(word, tokens, symbols)?,
        }
        Ok(has_all)
    }

    fn spell_chars(
        &mut self,
        word: &[u8],
        tokens: &Dictionary,
        symbols: &mut Vec<Symbol>,
    ) -> Result<()> {
        // As in tokenizers, an unknown token is held back until a known character comes.
        let mut held: Option<Symbol> = None;
        let mut end = 0;
        symbols.clear();
        while let Some(&first) = word.get(end) {
            let start = end;
            end += char_len(first);
            let mut text = &word[start..end];
            if self.has_affixes() {
                self.affixed.clear();
                self.affixed.extend(if start > 0 { &self.continuing_prefix[..] } else { &[] });
                self.affixed.extend(text);
                self.affixed.extend(if end == word.len() { &self.end_suffix[..] } else { &[] });
                text = &self.affixed;
            }
            let ending_here = |id| Symbol { id, end: end as u32 };
            let of_byte = Some(self.bytes[first as usize]).filter(|&id| id != NO_ID);
            if let Some(id) = of_byte.or_else(|| tokens.get(text)) {
                symbols.extend(held.take().map(|held| Symbol { end: start as u32, ..held }));
                symbols.push(ending_here(id));
            } else if let Some(ids) = self.unknown.byte_ids(text) {
                let ends = (start + 1..).map(|at| at.min(end) as u32);
                symbols.extend(ids.zip(ends).map(|(id, end)| Symbol { id, end }));
            } else if !self.drops_unknown {
                let id = self.unknown.id_for(text)?;
                let earlier = held.replace(ending_here(id)).filter(|_| !self.fuse_unknown);
                symbols.extend(earlier.map(|held| Symbol { end: start as u32, ..held }));
            }
        }
        symbols.extend(held.map(|held| Symbol { end: end as u32, ..held }));
        Ok(())
    }
}
