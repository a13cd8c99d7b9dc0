//! Gives added tokens their ids.

use super::{
    json::{Field, Object, Quoted},
    vocabulary::check_id,
};
use crate::{
    Result,
    error::bail,
    spec::{AddedToken, Spec, Vocab, VocabIndex},
    text::byte_level,
};
use alloc::{vec, vec::Vec};

/// Where a token that is in no vocabulary yet gets its id.
#[derive(Clone, Copy)]
pub enum Numbering {
    /// Counting up from this id.
    From(u32),
    /// Likewise, and so does a token that a byte-level vocabulary only seems to have.
    FromByMeaning(u32),
    /// Each keeps the id that it states.
    Stated,
}

impl Spec {
    /// Adds tokens as tokenizers does, and returns how many were new or changed.
    ///
    /// A token that is known keeps its id and takes the new flags. Any other gets the next id: the
    /// `id` that it comes with is ignored. Empty tokens are left out. A refusal changes nothing.
    ///
    /// Unlike tokenizers, this does not take `é` for the byte that a byte-level vocabulary spells so.
    pub fn add_tokens(&mut self, tokens: Vec<AddedToken>) -> Result<usize> {
        let numbering =
            if self.decodes_byte_alphabet() { Numbering::FromByMeaning } else { Numbering::From };
        add(self, tokens, numbering(self.vocab_size()))
    }
}

/// Whether `token`, read in the byte alphabet, is other text.
fn looks_like_bytes(token: &str) -> bool {
    !token.is_ascii() && token.chars().all(|c| byte_level::to_byte(c).is_some())
}

/// [`Spec::add_tokens`], with a choice of ids.
#[inline(never)]
pub fn add(spec: &mut Spec, tokens: Vec<AddedToken>, mut numbering: Numbering) -> Result<usize> {
    if tokens.is_empty() {
        return Ok(0);
    }
    let mut lookup = Lookup::new(spec, &tokens)?;
    let (mut added, mut changed) = (spec.added_tokens.clone(), 0);
    for mut token in tokens.into_iter().filter(|token| !token.content.is_empty()) {
        let Some(known) = lookup.entry(&token.content) else { continue };
        if matches!(numbering, Numbering::FromByMeaning(_))
            && known.place.is_none()
            && looks_like_bytes(&token.content)
        {
            known.id = None;
        }
        token.id = match (known.id, &mut numbering) {
            (Some(id), _) => id,
            (None, Numbering::From(next) | Numbering::FromByMeaning(next)) => {
                core::mem::replace(next, *next + 1)
            }
            (None, Numbering::Stated) => token.id,
        };
        known.id = Some(check_id(&token.content, token.id)?);
        match known.place {
            Some(place) if added[place] == token => continue,
            Some(place) => added[place] = token,
            None => {
                known.place = Some(added.len());
                added.push(token);
            }
        }
        changed += 1;
    }
    spec.added_tokens = added;
    Ok(changed)
}

/// What a spec already knows of a spelling.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub id: Option<u32>,
    /// Its place among the added tokens.
    pub place: Option<usize>,
    pub special: bool,
}

/// Finds a few spellings in one pass over a spec: cheaper than indexing its vocabulary.
pub struct Lookup {
    wanted: Vocab,
    index: VocabIndex,
    found: Vec<Known>,
}

impl Lookup {
    pub fn new(spec: &Spec, tokens: &[AddedToken]) -> Result<Self> {
        Self::among(&spec.vocab, &spec.added_tokens, tokens)
    }

    /// Knows nothing but which tokens were asked for.
    pub fn of(tokens: &[AddedToken]) -> Result<Self> {
        Self::in_vocab(&Vocab::default(), tokens)
    }

    /// Looks in the vocabulary alone.
    pub fn in_vocab(vocab: &Vocab, tokens: &[AddedToken]) -> Result<Self> {
        Self::among(vocab, &[], tokens)
    }

    #[inline(never)]
    fn among(vocab: &Vocab, added: &[AddedToken], tokens: &[AddedToken]) -> Result<Self> {
        let first_byte = |token: &str| usize::from(token.bytes().next().unwrap_or(0));
        let (mut wanted, mut starts) = (Vocab::default(), [false; 256]);
        for token in tokens {
            wanted.push(&token.content)?;
            starts[first_byte(&token.content)] = true;
        }
        let (index, found) = (VocabIndex::new(&wanted), vec![Known::default(); tokens.len()]);
        let mut lookup = Self { wanted, index, found };
        for (place, token) in added.iter().enumerate() {
            if let Some(known) = lookup.entry(&token.content) {
                *known = Known { id: Some(token.id), place: Some(place), special: token.special };
            }
        }
        if tokens
            .iter()
            .any(|token| lookup.entry(&token.content).is_some_and(|known| known.id.is_none()))
        {
            for (id, token) in vocab.iter().filter(|(_, token)| starts[first_byte(token)]) {
                if let Some(known) = lookup.entry(token).filter(|known| known.place.is_none()) {
                    known.id = Some(id);
                }
            }
        }
        Ok(lookup)
    }

    /// What is known of one of the tokens that were asked for.
    pub fn entry(&mut self, token: &str) -> Option<&mut Known> {
        self.found.get_mut(self.index.get(&self.wanted, token)? as usize)
    }
}

/// Refuses a token that states the id of another.
pub fn check_ids_are_free(vocab: &Vocab, tokens: &[AddedToken]) -> Result<()> {
    for token in tokens {
        if let Some(other) = vocab.get(token.id).filter(|&other| other != token.content) {
            let (id, token, other) = (token.id, Quoted(&token.content), Quoted(other));
            bail!(
                InvalidFile,
                "{token} cannot have the id {id}, which the vocabulary gives to {other}"
            );
        }
    }
    Ok(())
}

/// The tokens in the order of their ids, and of two with one id only the first.
pub fn in_id_order(tokens: &[AddedToken]) -> Result<Vec<&AddedToken>> {
    let mut by_id = Vec::new();
    for token in tokens {
        let id = check_id(&token.content, token.id)? as usize;
        by_id.resize(by_id.len().max(id + 1), None);
        by_id[id].get_or_insert(token);
    }
    Ok(by_id.into_iter().flatten().collect())
}

/// A control token that is matched just as it is spelled.
#[inline(never)]
pub fn special(content: &str, id: u32) -> AddedToken {
    AddedToken { id, content: content.into(), special: true, ..AddedToken::default() }
}

/// Reads a token that is an object with flags, or only a string. `special` is the default.
pub fn read_token(field: &Field, special: bool) -> Result<AddedToken> {
    let special = field.get("special").flag_or(special)?;
    Ok(AddedToken {
        id: field.get("id").integer_or(0)?,
        content: if field.is_object() { field.get("content").string()? } else { field.string()? },
        special,
        normalized: field.get("normalized").flag_or(!special)?,
        single_word: field.get("single_word").flag_or(false)?,
        lstrip: field.get("lstrip").flag_or(false)?,
        rstrip: field.get("rstrip").flag_or(false)?,
    })
}

/// Adds a token's spelling and flags to `object`: all of them, or only those that are unusual.
pub fn write_token(mut object: Object, token: &AddedToken, all_flags: bool) -> Object {
    object.add("content", &token.content);
    for (key, flag, default) in [
        ("single_word", token.single_word, false),
        ("lstrip", token.lstrip, false),
        ("rstrip", token.rstrip, false),
        ("normalized", token.normalized, !token.special),
        ("special", token.special, false),
    ] {
        if all_flags || flag != default {
            object.add(key, &flag);
        }
    }
    object
}
