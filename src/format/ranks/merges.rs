//! The merges that a vocabulary's ranks imply.
//!
//! tiktoken joins whichever two neighbours spell the token of the lowest rank, so it seems to need
//! a merge for each way to cut a token in two. One is enough. Until a token is formed, no merge has
//! crossed its edges, so its bytes have been joined just as they would be on their own: the last
//! merge of that lone run is the only one that can ever produce it.

use crate::{
    Result, byte_level,
    error::bail,
    spec::{Merge, Vocab, VocabIndex},
};
use alloc::vec::Vec;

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
    let index = VocabIndex::new(vocab);
    let mut byte_ids = [0; 256];
    for (byte, id) in (0..=255).zip(&mut byte_ids) {
        match index.get(vocab, byte_level::to_char(byte).encode_utf8(&mut [0; 4])) {
            Some(found) => *id = found,
            None => {
                bail!(InvalidFile, "no token is the lone byte {byte}, so the ranks are incomplete")
            }
        }
    }

    let (mut merges, mut parts) = (Vec::with_capacity(vocab.len() as usize), Vec::new());
    for (result, token) in vocab.iter() {
        let rank_at = |parts: &[Part], at: usize| {
            let end = parts.get(at + 2).map_or(token.len(), |after| after.start);
            let pair = (at + 1 < parts.len()).then(|| &token[parts[at].start..end]);
            pair.and_then(|pair| index.get(vocab, pair)).unwrap_or(NO_RANK)
        };
        parts.clear();
        parts.extend(token.char_indices().map(|(start, c)| {
            let id = byte_ids[usize::from(byte_level::to_byte(c).unwrap_or(0))];
            Part { start, id, joined: NO_RANK }
        }));
        for at in 0..parts.len() {
            parts[at].joined = rank_at(&parts, at);
        }
        while parts.len() > 2 {
            let best = (0..parts.len()).min_by_key(|&at| parts[at].joined);
            let Some(at) = best.filter(|&at| parts[at].joined != NO_RANK) else { break };
            parts[at].id = parts[at].joined;
            parts.remove(at + 1);
            for at in at.saturating_sub(1)..=at {
                parts[at].joined = rank_at(&parts, at);
            }
        }
        // Of two ranks for one token, only the later counts.
        if let [left, right] = &parts[..]
            && left.joined == result
        {
            merges.push(Merge { left: left.id, right: right.id, result });
        }
    }
    Ok(merges)
}
