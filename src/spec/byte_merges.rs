//! The vocabulary that a byte-level BPE's merges imply.

use super::{Merge, Vocab, spellings::Spellings, vocab::Sizes};
use crate::{
    Result,
    error::bail,
    limits::{MAX_FILE_BYTES, MAX_ID},
    reserve::{filled, with_room},
};
use alloc::{boxed::Box, vec::Vec};

/// Stands for the parts of an id that has no token.
const UNUSED: [u32; 2] = [u32::MAX; 2];

/// Each join can double a length, so without a limit a few merges could fill the memory.
const MAX_TOKEN_BYTES: u16 = 1024;

impl Vocab {
    /// The vocabulary of GPT-2 and its heirs: the 256 bytes, and then a token for each of `merges`.
    /// Their results must rise, and each must join two earlier tokens.
    ///
    /// The tokens are spelled when a call first needs one, which counting does not.
    pub fn of_byte_merges(merges: &[Merge]) -> Result<Self> {
        let ids = merges.last().map_or(256, |last| last.result.clamp(255, MAX_ID) + 1);
        // The bytes come in the order of the characters that spell them.
        let alphabet = || ('!'..='~').chain('¡'..='¬').chain('®'..='Ń');
        let mut joins = Joins {
            parts: with_room(ids as usize)?,
            lengths: filled(0, ids as usize)?,
            bytes: 0,
            longest: 2,
        };
        for (length, c) in joins.lengths.iter_mut().zip(alphabet()) {
            *length = c.len_utf8() as u16;
        }
        // V8 optimises a function only between calls.
        if !merges.chunks(1024).all(|merges| joins.add(merges)) || joins.bytes > MAX_FILE_BYTES {
            bail!(InvalidFile, "each merge must join two earlier tokens into a short one");
        }

        let Joins { parts, bytes, longest, .. } = joins;
        let sizes = Sizes { ids, holes: ids - 256 - merges.len() as u32, longest: longest.into() };
        let spell = move || {
            let mut spelled = Spellings::with_capacity(ids as usize, 512 + bytes + 16);
            let is_spelled = alphabet()
                .all(|c| spelled.push(Some(c.encode_utf8(&mut [0; 4]))).is_ok())
                && parts.chunks(1024).all(|parts| spell_joins(parts, &mut spelled));
            assert!(is_spelled, "every join has been checked");
            spelled
        };
        Ok(Self::deferred(sizes, (0..).zip(alphabet()).collect(), Box::new(spell)))
    }
}

struct Joins {
    /// For each id from 256 on.
    parts: Vec<[u32; 2]>,
    /// The bytes of each id's spelling, or 0 while it has none.
    lengths: Vec<u16>,
    bytes: usize,
    longest: u16,
}

impl Joins {
    /// Says whether all `merges` are sound.
    #[inline(never)]
    fn add(&mut self, merges: &[Merge]) -> bool {
        let (lengths, mut bytes, mut longest) = (&mut self.lengths[..], 0, self.longest);
        for &Merge { left, right, result } in merges {
            let (Some(&first @ 1..), Some(&second @ 1..)) =
                (lengths.get(left as usize), lengths.get(right as usize))
            else {
                return false;
            };
            let (result, length) = (result as usize, first + second);
            if !(256 + self.parts.len()..lengths.len()).contains(&result)
                || length > MAX_TOKEN_BYTES
            {
                return false;
            }
            while 256 + self.parts.len() < result {
                self.parts.push(UNUSED);
            }
            self.parts.push([left, right]);
            (lengths[result], longest) = (length, longest.max(length));
            bytes += usize::from(length);
        }
        (self.bytes, self.longest) = (self.bytes + bytes, longest);
        true
    }
}

#[inline(never)]
fn spell_joins(parts: &[[u32; 2]], spelled: &mut Spellings) -> bool {
    parts.iter().all(|&parts| match parts {
        UNUSED => spelled.push(None).is_ok(),
        _ => spelled.push_joined(parts).is_some(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vocab(merges: &[[u32; 3]]) -> Result<Vocab> {
        let merges = merges.iter().map(|&[left, right, result]| Merge { left, right, result });
        Vocab::of_byte_merges(&merges.collect::<Vec<_>>())
    }

    #[test]
    fn spells_the_first_tokens_of_gpt2_around_a_hole() {
        let vocab = vocab(&[[220, 83, 256], [71, 68, 258], [256, 258, 259]]).unwrap();
        let tokens = [0, 256, 257, 258, 259].map(|id| vocab.get(id));
        assert_eq!(tokens, [Some("!"), Some("Ġt"), None, Some("he"), Some("Ġthe")]);
        assert_eq!((vocab.len(), vocab.count(), vocab.longest()), (260, 259, "Ġthe".len()));
    }

    #[test]
    fn refuses_merges_that_spell_nothing() {
        let doubling: Vec<_> = (255..290).map(|id| [id, id, id + 1]).collect();
        let falling = [[0, 0, 257], [0, 1, 256]];
        for merges in [&[[0, 256, 256]][..], &[[0, 0, 3]], &[[0, 0, u32::MAX]], &falling, &doubling]
        {
            assert!(vocab(merges).is_err(), "{merges:?}");
        }
    }
}
