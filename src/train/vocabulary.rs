//! The vocabulary as it grows: first the tokens that the options reserve, then those learned.

use super::options::{Kind, Options, Role};
use crate::{
    Result,
    error::bail,
    spec::{AddedToken, PieceKind, Roles, Vocab},
};
use alloc::{format, string::String, vec::Vec};
use hashbrown::{HashMap, HashSet};

/// A token that is in the vocabulary whatever the corpus holds.
#[derive(Clone)]
pub(super) struct Reserved {
    pub token: String,
    pub kind: PieceKind,
    pub id: u32,
}

/// Gives each new token the lowest id that no reserved token has.
pub(super) struct Vocabulary {
    pub roles: Roles,
    /// In order of id.
    pub reserved: Vec<Reserved>,
    /// How many of those have been reached.
    placed: usize,
    vocab: Vocab,
    spellings: HashSet<String>,
    size: usize,
}

impl Vocabulary {
    pub fn new(options: &Options) -> Result<Self> {
        let roles = roles(options)?;
        let reserved = reserve(options, &roles)?;
        let spellings = reserved.iter().map(|reserved| reserved.token.clone()).collect();
        let size = options.vocab_size as usize;
        Ok(Self { roles, reserved, placed: 0, vocab: Vocab::default(), spellings, size })
    }

    /// Goes on from `vocab`, whose ids all stay, up to `size` ids.
    pub fn after(vocab: Vocab, size: usize) -> Self {
        let spellings = vocab.iter().map(|(_, token)| token.into()).collect();
        Self { roles: Roles::default(), reserved: Vec::new(), placed: 0, vocab, spellings, size }
    }

    /// Keeps any new token from being spelled so.
    pub fn forbid(&mut self, token: &str) {
        self.spellings.insert(token.into());
    }

    /// The tokens so far.
    pub fn vocab(&self) -> &Vocab {
        &self.vocab
    }

    /// The number of ids that have been given out or reserved.
    fn taken(&self) -> usize {
        self.vocab.len() as usize + self.reserved.len() - self.placed
    }

    /// The size that was asked for.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many more tokens fit.
    pub fn room(&self) -> usize {
        self.size.saturating_sub(self.taken())
    }

    /// Refuses a size that leaves no room for `count` more tokens, which are `what`.
    pub fn require_room(&self, count: usize, what: &str) -> Result<()> {
        let (size, reserved) = (self.size, self.taken());
        if size < reserved + count {
            bail!(
                InvalidArgument,
                "a vocabulary size of {size} is too small: the minimum is {}, for {reserved} \
                 reserved tokens and {count} for {what}",
                reserved + count
            );
        }
        Ok(())
    }

    pub fn contains(&self, token: &str) -> bool {
        self.spellings.contains(token)
    }

    /// The spelling of a token that has been added.
    pub fn get(&self, id: u32) -> &str {
        self.vocab.get(id).unwrap_or_default()
    }

    /// The id of the reserved token that is spelled so.
    pub fn reserved_id(&self, token: &Option<String>) -> Option<u32> {
        let token = token.as_ref()?;
        self.reserved.iter().find(|reserved| reserved.token == *token).map(|reserved| reserved.id)
    }

    pub fn add(&mut self, token: &str) -> Result<u32> {
        if !self.spellings.insert(token.into()) {
            bail!(InvalidArgument, "\"{token}\" cannot be reserved: the model needs it for text");
        }
        self.place_reserved()?;
        self.vocab.push(token)
    }

    fn place_reserved(&mut self) -> Result<()> {
        while let Some(next) = self.reserved.get(self.placed).filter(|r| r.id == self.vocab.len()) {
            self.vocab.push(&next.token)?;
            self.placed += 1;
        }
        Ok(())
    }

    /// The reserved tokens, as tokenizer.json has them.
    pub fn added_tokens(&self) -> Vec<AddedToken> {
        let added = |reserved: &Reserved| AddedToken {
            id: reserved.id,
            content: reserved.token.clone(),
            special: reserved.kind != PieceKind::UserDefined,
            ..AddedToken::default()
        };
        self.reserved.iter().map(added).collect()
    }

    /// Hands over the tokens.
    pub fn finish(&mut self) -> Result<Vocab> {
        self.place_reserved()?;
        if let Some(Reserved { token, id, .. }) = self.reserved.get(self.placed) {
            let size = self.spellings.len();
            bail!(
                InvalidArgument,
                "{token} cannot have id {id}: the corpus yields only {size} tokens; give it a \
                 lower id"
            );
        }
        Ok(core::mem::take(&mut self.vocab))
    }
}

/// Which token plays which part. WordPiece calls the two that go around a text `cls` and `sep`.
fn roles(options: &Options) -> Result<Roles> {
    let spell = |role: &Role, usual: &str, by_default: bool| {
        let present = role.id.map_or(by_default || role.token.is_some(), |id| id >= 0);
        present.then(|| role.token.clone().unwrap_or_else(|| usual.into()))
    };
    let roles = match options.kind {
        Kind::ByteBpe => Roles {
            unk: spell(&options.unk, "<unk>", false),
            bos: spell(&options.bos, "<|startoftext|>", false),
            eos: spell(&options.eos, "<|endoftext|>", true),
            pad: spell(&options.pad, "<pad>", false),
            ..Roles::default()
        },
        Kind::WordPiece => Roles {
            unk: spell(&options.unk, "[UNK]", true),
            cls: spell(&options.bos, "[CLS]", true),
            sep: spell(&options.eos, "[SEP]", true),
            pad: spell(&options.pad, "[PAD]", true),
            mask: Some("[MASK]".into()),
            ..Roles::default()
        },
        _ => Roles {
            unk: spell(&options.unk, "<unk>", true),
            bos: spell(&options.bos, "<s>", true),
            eos: spell(&options.eos, "</s>", true),
            pad: spell(&options.pad, "<pad>", false),
            ..Roles::default()
        },
    };
    if roles.unk.is_none() && options.kind != Kind::ByteBpe {
        bail!(InvalidArgument, "this model needs an unknown token, so its id cannot be -1");
    }
    Ok(roles)
}

/// Gives ids to the reserved tokens: those that were asked for, then the lowest that are free.
fn reserve(options: &Options, roles: &Roles) -> Result<Vec<Reserved>> {
    let mut parts = [
        (roles.unk.as_ref(), options.unk.id),
        (roles.bos.as_ref().or(roles.cls.as_ref()), options.bos.id),
        (roles.eos.as_ref().or(roles.sep.as_ref()), options.eos.id),
        (roles.pad.as_ref(), options.pad.id),
        (roles.mask.as_ref(), None),
    ];
    if options.kind == Kind::WordPiece {
        // BERT pads with id 0.
        parts[..4].rotate_right(1);
    }
    let tokens = list_reserved(options, roles, parts.iter().filter_map(|part| part.0))?;

    let mut asked: Vec<(&String, u32)> = Vec::new();
    for (token, id) in parts.iter().filter_map(|part| Some((part.0?, part.1? as u32))) {
        // A size that is too small for these alone gets its own error, with the minimum.
        if id >= options.vocab_size.max(tokens.len() as u32) {
            bail!(InvalidArgument, "{token} cannot have id {id}: it must be below the size");
        }
        if let Some((other, taken)) = asked.iter().find(|a| (a.0 == token) != (a.1 == id)) {
            bail!(InvalidArgument, "{token} cannot have id {id} while {other} has id {taken}");
        }
        asked.push((token, id));
    }
    let mut free = (0..).filter(|&id| asked.iter().all(|a| a.1 != id));
    let place = |(token, kind): (String, PieceKind)| {
        let id = asked.iter().find(|a| *a.0 == token).map(|a| a.1).or_else(|| free.next())?;
        Some(Reserved { token, kind, id })
    };
    let mut reserved: Vec<Reserved> = tokens.into_iter().filter_map(place).collect();
    reserved.sort_unstable_by_key(|reserved| reserved.id);
    Ok(reserved)
}

/// The reserved tokens in order. One that plays a part goes first, unless a list places it.
fn list_reserved<'a>(
    options: &'a Options,
    roles: &Roles,
    parts: impl Iterator<Item = &'a String>,
) -> Result<Vec<(String, PieceKind)>> {
    let mut listed = Vec::new();
    listed.extend(options.special_tokens.iter().map(|token| (token.clone(), PieceKind::Control)));
    listed.extend(options.user_defined_symbols.iter().map(|s| (s.clone(), PieceKind::UserDefined)));
    if options.has_byte_pieces() {
        listed.extend((0..=u8::MAX).map(|byte| (format!("<0x{byte:02X}>"), PieceKind::Byte)));
    }
    let mut kinds = HashMap::new();
    if let Some((token, _)) =
        listed.iter().find(|(token, kind)| kinds.insert(token, *kind).is_some())
    {
        bail!(InvalidArgument, "\"{token}\" is reserved twice; list it once");
    }
    let unlisted = parts.filter(|&token| kinds.try_insert(token, PieceKind::Control).is_ok());
    let mut tokens: Vec<_> = unlisted.map(|token| (token.clone(), PieceKind::Control)).collect();
    tokens.extend_from_slice(&listed);

    for (token, kind) in &mut tokens {
        if token.is_empty() || token.contains('\0') {
            bail!(InvalidArgument, "a reserved token cannot be empty or hold a NUL character");
        }
        if roles.unk.as_ref() == Some(token) {
            if *kind != PieceKind::Control {
                bail!(InvalidArgument, "\"{token}\" is the unknown token, and can be nothing else");
            }
            *kind = PieceKind::Unknown;
        }
        if options.kind.is_sentencepiece() && *kind == PieceKind::UserDefined && token.contains(' ')
        {
            bail!(InvalidArgument, "\"{token}\" would never match: spell each space as ▁");
        }
    }
    Ok(tokens)
}
