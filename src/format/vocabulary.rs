//! Turns the tokens and merges of a file, in whatever order they come, into ids.

use super::{
    json::{Quoted, Reader},
    within::Within,
};
use crate::{
    Result,
    error::{bail, error},
    limits::MAX_ID,
    spec::{Merge, Vocab, VocabIndex},
};
use alloc::{string::String, vec, vec::Vec};

/// Gathers tokens that state their own ids.
#[derive(Default)]
pub struct VocabBuilder {
    /// In the order of arrival.
    tokens: Vocab,
    /// Those of the last tokens, from the first whose id is not its place.
    ids: Vec<u32>,
}

impl VocabBuilder {
    pub fn insert(&mut self, token: &str, id: u32) -> Result<()> {
        if id != self.tokens.len() || !self.ids.is_empty() {
            self.ids.push(check_id(token, id)?);
        }
        self.tokens.push(token).map(drop)
    }

    #[inline(never)]
    pub fn finish(self) -> Result<Vocab> {
        let Self { tokens, ids } = self;
        if ids.is_empty() {
            return Ok(tokens);
        }
        let ids = (0..tokens.len() - ids.len() as u32).chain(ids);
        let mut places = vec![u32::MAX; ids.clone().max().map_or(0, |id| id as usize + 1)];
        for ((place, token), id) in tokens.iter().zip(ids) {
            if let Some(other) = tokens.get(places[id as usize]).filter(|&other| other != token) {
                bail!(InvalidFile, "{} and {} both have the id {id}", Quoted(other), Quoted(token));
            }
            places[id as usize] = place;
        }
        let mut vocab = Vocab::with_capacity(places.len(), 0);
        for place in places {
            match tokens.get(place) {
                Some(token) => vocab.push(token)?,
                None => vocab.push_hole()?,
            };
        }
        Ok(vocab)
    }
}

/// Refuses an id before anything is sized by it.
#[inline(never)]
pub fn check_id(token: &str, id: u32) -> Result<u32> {
    if id > MAX_ID {
        bail!(
            LimitExceeded,
            "{} has the id {id}, but the highest allowed is {MAX_ID}",
            Quoted(token)
        );
    }
    Ok(id)
}

/// Streams a `{token: id}` object.
#[inline(never)]
pub fn read_map(reader: &mut Reader) -> Result<Vocab> {
    let mut builder = VocabBuilder::default();
    reader.open(b'{')?;
    while let Some(token) = reader.key()? {
        builder.insert(&token, reader.integer()?)?;
    }
    builder.finish()
}

/// Reads a file that is one `{token: id}` object.
pub fn read_whole_map(file: &[u8]) -> Result<Vocab> {
    let mut reader = Reader::new(file);
    let vocab = read_map(&mut reader).within("as a {token: id} JSON")?;
    reader.finish().map(|()| vocab)
}

/// Gathers merges that are given by spelling.
pub struct MergeBuilder<'a> {
    vocab: &'a Vocab,
    index: VocabIndex,
    /// The length of the mark that a right half loses when it is joined.
    prefix: usize,
    joined: String,
    pub merges: Vec<Merge>,
}

impl<'a> MergeBuilder<'a> {
    pub fn new(vocab: &'a Vocab, continuing_prefix: &str) -> Self {
        let (index, prefix) = (VocabIndex::new(vocab), continuing_prefix.len());
        let merges = Vec::with_capacity(vocab.count() as usize);
        Self { vocab, index, prefix, joined: String::new(), merges }
    }

    pub fn push(&mut self, left: &str, right: &str) -> Result<()> {
        let tail = right.get(self.prefix..).unwrap_or(right);
        let id = |token: &str| {
            self.index.get(self.vocab, token).ok_or_else(|| {
                let [left, right, token] = [left, right, token].map(Quoted);
                error!(
                    InvalidFile,
                    "the merge of {left} and {right} needs {token}, which is not in the vocabulary"
                )
            })
        };
        // Merges mostly come in the order of their results, which saves the coldest look-up.
        let last = self.merges.last().map_or(0, |merge| merge.result);
        let spells =
            |&id: &u32| self.vocab.get(id).and_then(|token| token.strip_suffix(tail)) == Some(left);
        let result = match [last + 1, last].into_iter().find(spells) {
            Some(result) => result,
            None => {
                self.joined.clear();
                self.joined.extend([left, tail]);
                id(&self.joined)?
            }
        };
        let merge = Merge { left: id(left)?, right: id(right)?, result };
        self.merges.push(merge);
        Ok(())
    }

    /// Adds a merge that is spelled `left right`.
    pub fn push_line(&mut self, line: &str) -> Result<()> {
        let mut spaces = line.bytes().enumerate().filter(|&(_, byte)| byte == b' ');
        match (spaces.next(), spaces.next()) {
            _ if line.starts_with("#version") => Ok(()),
            (Some((at, _)), None) => self.push(&line[..at], &line[at + 1..]),
            _ => bail!(InvalidFile, "{} must be two tokens with a space between", Quoted(line)),
        }
    }
}
