//! What Unigram asks of a cut inside a word, beyond that no token crosses it.

use super::viterbi::{UNKNOWN, Unigram};
use crate::table::id_set::IdSet;

impl Unigram {
    /// Whether one of two characters is sure to be spelled by a token. Unknown neighbours fuse.
    pub fn knows_either(&self, pair: [&[u8]; 2], unknown: &[u8]) -> bool {
        // The unknown token's own spelling, such as `<unk>`, fuses too.
        pair.into_iter().any(|character| {
            let mut is_token = false;
            self.edges(character, IdSet::EMPTY, |_, id, _| is_token = id != UNKNOWN);
            is_token && !unknown.starts_with(character) && !unknown.ends_with(character)
        })
    }

    /// Whether the token of `c` is `banned`, which leaves `c` unknown.
    pub fn is_banned(&self, c: char, banned: &IdSet) -> bool {
        let mut is_banned = false;
        let found = |_, id, _| is_banned = id != UNKNOWN && banned.contains(id);
        self.edges(c.encode_utf8(&mut [0; 4]).as_bytes(), IdSet::EMPTY, found);
        is_banned
    }
}
