//! The symbols that a word starts as, before any merge.

use super::{pairs::NO_ID, symbol::Symbol};
use crate::{
    Result,
    model::{lexicon::Spelling, unknown::Unknown},
    reserve::{Reserve, TryGrow},
    spec::{self, Vocab},
    text::utf8::char_at,
};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Bits above a character in a key of [`Alphabet::chars`], for the affixes that its token has.
const CONTINUES: u32 = 1 << 30;
const ENDS: u32 = 1 << 31;

/// A symbol for each byte or each character, and what happens where there is none.
pub struct Alphabet {
    /// The symbols that are a single byte, wherever it stands in a word, or else [`NO_ID`].
    pub bytes: [u32; 256],
    /// All other symbols.
    chars: HashMap<u32, u32>,
    reads_bytes: bool,
    pub unknown: Unknown,
    drops_unknown: bool,
    fuses_unknown: bool,
    continuing_prefix: Vec<u8>,
    end_suffix: Vec<u8>,
}

impl Alphabet {
    /// One of `chars`, in which a run of unknown characters is one token.
    #[inline(never)]
    pub fn fusing(chars: &[(u32, char)], spelling: Spelling, unknown: Unknown) -> Self {
        let reads_bytes = spelling == Spelling::Bytes;
        let (mut bytes, mut others) = ([NO_ID; 256], HashMap::new());
        for &(id, c) in chars {
            match spelling.read_char(c) {
                Some(c) if reads_bytes || c.is_ascii() => bytes[c as usize] = id,
                Some(c) => _ = others.insert(c.into(), id),
                None => {}
            }
        }
        Self {
            bytes,
            chars: others,
            reads_bytes,
            drops_unknown: unknown.id.is_none(),
            unknown,
            fuses_unknown: true,
            continuing_prefix: Vec::new(),
            end_suffix: Vec::new(),
        }
    }

    /// A model with affixes always reads its vocabulary as it is written.
    pub fn new(model: &spec::Bpe, vocab: &Vocab, spelling: Spelling) -> Self {
        let unknown = Unknown::with_fallback(model.unknown, model.byte_fallback, vocab);
        let (prefix, suffix) = (&*model.continuing_prefix, &*model.end_suffix);
        let is_plain = prefix.is_empty() && suffix.is_empty();
        let chars = if is_plain { vocab.single_chars() } else { Vec::new() };
        let mut alphabet = Self {
            drops_unknown: model.unknown.is_none() && model.missing_unknown.is_none(),
            fuses_unknown: model.fuse_unknown,
            continuing_prefix: prefix.into(),
            end_suffix: suffix.into(),
            ..Self::fusing(&chars, spelling, unknown)
        };
        if !is_plain {
            vocab.iter().for_each(|(id, token)| alphabet.add_affixed(id, token, prefix, suffix));
        }
        alphabet
    }

    /// A token can be read in several ways: `###` is `#` after `##`, and maybe `#` before a suffix.
    fn add_affixed(&mut self, id: u32, token: &str, prefix: &str, suffix: &str) {
        for (before, continues) in [("", 0), (prefix, CONTINUES)] {
            for (after, ends) in [("", 0), (suffix, ENDS)] {
                let bare = token.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
                if let Some(c) = bare.and_then(|bare| bare.parse::<char>().ok()) {
                    self.chars.insert(u32::from(c) | continues | ends, id);
                }
            }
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
            Some(_) => !right_known && (self.fuses_unknown || self.unknown.falls_back()),
            None => !(left_known && right_known),
        }
    }

    /// Fills `symbols`, and says whether there is one for each byte.
    #[inline]
    pub fn spell(&self, word: &[u8], symbols: &mut Vec<Symbol>) -> Result<bool> {
        let mut has_all = true;
        symbols.clear();
        symbols.make_room(word.len())?;
        symbols.extend(word.iter().enumerate().map(|(at, &byte)| {
            let id = self.bytes[byte as usize];
            has_all &= id != NO_ID;
            Symbol { id, end: at as u32 + 1 }
        }));
        match self.reads_bytes {
            _ if has_all => {}
            true if self.drops_unknown => symbols.retain(|symbol| symbol.id != NO_ID),
            true => _ = self.unknown.id_for(word)?,
            false => self.spell_chars(word, symbols)?,
        }
        Ok(has_all)
    }

    fn spell_chars(&self, word: &[u8], symbols: &mut Vec<Symbol>) -> Result<()> {
        // As in tokenizers, an unknown token is held back until a known character comes.
        let mut held: Option<Symbol> = None;
        let mut end = 0;
        symbols.clear();
        while let Some(&first) = word.get(end) {
            let (start, (c, len)) = (end, char_at(word, end));
            end += len;
            let (continues, ends) = (start > 0, end == word.len());
            let ending_here = |id| Symbol { id, end: end as u32 };
            let of_byte = Some(self.bytes[first as usize]).filter(|&id| id != NO_ID);
            if let Some(id) = of_byte.or_else(|| self.symbol(c, continues, ends)) {
                symbols.extend(held.take().map(|held| Symbol { end: start as u32, ..held }));
                symbols.push(ending_here(id));
                continue;
            }
            let mut text = &word[start..end];
            let affixed;
            if self.has_affixes() {
                let prefix = if continues { &self.continuing_prefix[..] } else { &[] };
                affixed = [prefix, text, if ends { &self.end_suffix } else { &[] }].concat();
                text = &affixed;
            }
            if let Some(ids) = self.unknown.byte_ids(text) {
                for (id, at) in ids.zip(start + 1..) {
                    symbols.try_push(Symbol { id, end: at.min(end) as u32 })?;
                }
            } else if !self.drops_unknown {
                let id = self.unknown.id_for(text)?;
                let earlier = held.replace(ending_here(id)).filter(|_| !self.fuses_unknown);
                symbols.extend(earlier.map(|held| Symbol { end: start as u32, ..held }));
            }
        }
        symbols.extend(held.map(|held| Symbol { end: end as u32, ..held }));
        Ok(())
    }

    #[inline]
    fn symbol(&self, c: char, continues: bool, ends: bool) -> Option<u32> {
        let continues = if continues && !self.continuing_prefix.is_empty() { CONTINUES } else { 0 };
        let ends = if ends && !self.end_suffix.is_empty() { ENDS } else { 0 };
        self.chars.get(&(u32::from(c) | continues | ends)).copied()
    }
}
