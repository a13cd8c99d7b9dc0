//! What Unigram asks of a cut inside a word, beyond that no token crosses it.

use super::viterbi::{UNKNOWN, Unigram};
use crate::model::lexicon::Lexicon;

impl Unigram {
    /// Whether one of two characters is sure to be spelled by a token. Unknown neighbours fuse.
    pub fn knows_either(&self, pair: [&[u8]; 2], lexicon: &Lexicon) -> bool {
        // The unknown token's own spelling, such as `<unk>`, fuses too.
        let unknown = self.unknown().id.map_or(&[][..], |id| lexicon.get(id));
        pair.into_iter().any(|character| {
            let mut is_token = false;
            self.edges(character, |_, id, _| is_token = id != UNKNOWN);
            is_token && !unknown.starts_with(character) && !unknown.ends_with(character)
        })
    }
}
