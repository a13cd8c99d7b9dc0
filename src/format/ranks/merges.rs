//! The merges that a vocabulary's ranks imply.
//!
//! tiktoken joins whichever two neighbours spell the token of the lowest rank, so it seems to need
//! a merge for each way to cut a token in two. One is enough. Until a token is formed, no merge has
//! crossed its edges, so its bytes have been joined just as they would be on their own: the last
//! merge of that lone run is the only one that can ever produce it.

use crate::{
    Result,
    error::bail,
    spec::{Merge, Vocab, VocabIndex},
    text::byte_level,
};
use alloc::{vec, vec::Vec};

const NO_RANK: u32 = u32::MAX;

/// A part of the token that is being joined.
struct Part {
    start: usize,
    id: u32,
    /// The rank of this part and the next together.
    joined: u32,
}

/// A merge for each token that has one, in the order of their ranks.
#[inline(never)]
pub fn derive(vocab: &Vocab) -> Result<Vec<Merge>> {
    let (index, short) = (VocabIndex::new(vocab), ShortRanks::new(vocab)?);
    let (mut merges, mut parts) = (Vec::with_capacity(vocab.len() as usize), Vec::<Part>::new());
    for (result, token) in vocab.iter() {
        parts.clear();
        let mut before = 0;
        for (start, c) in token.char_indices() {
            if let Some(last) = parts.last_mut() {
                last.joined = short.pairs[before << 8 | byte(c)];
            }
            parts.push(Part { start, id: short.bytes[byte(c)], joined: NO_RANK });
            before = byte(c);
        }
        while parts.len() > 2 {
            let best = (0..parts.len()).min_by_key(|&at| parts[at].joined);
            let Some(at) = best.filter(|&at| parts[at].joined != NO_RANK) else { break };
            parts[at].id = parts[at].joined;
            parts.remove(at + 1);
            // The last two spell the token itself, and need no look-up.
            if parts.len() == 2 {
                break;
            }
            for at in at.saturating_sub(1)..=at {
                let end = parts.get(at + 2).map_or(token.len(), |after| after.start);
                let pair = (at + 1 < parts.len()).then(|| &token[parts[at].start..end]);
                parts[at].joined = pair.and_then(|pair| index.get(vocab, pair)).unwrap_or(NO_RANK);
            }
        }
        if let [left, right] = &parts[..] {
            merges.push(Merge { left: left.id, right: right.id, result });
        }
    }
    Ok(merges)
}

/// The ranks of the tokens of one and two bytes, which half of all look-ups are for.
struct ShortRanks {
    bytes: [u32; 256],
    pairs: Vec<u32>,
}

impl ShortRanks {
    fn new(vocab: &Vocab) -> Result<Self> {
        let (mut bytes, mut pairs) = ([NO_RANK; 256], vec![NO_RANK; 1 << 16]);
        for (rank, token) in vocab.iter() {
            let mut chars = token.chars().map(byte);
            match (chars.next(), chars.next(), chars.next()) {
                (Some(only), None, _) => bytes[only] = rank,
                (Some(first), Some(second), None) => pairs[first << 8 | second] = rank,
                _ => {}
            }
        }
        if let Some(byte) = bytes.iter().position(|&rank| rank == NO_RANK) {
            bail!(InvalidFile, "no token is the lone byte {byte}, so the ranks are incomplete");
        }
        Ok(Self { bytes, pairs })
    }
}

fn byte(c: char) -> usize {
    byte_level::to_byte(c).unwrap_or(0).into()
}
