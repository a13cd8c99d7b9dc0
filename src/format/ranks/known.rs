//! The published rank files, whose patterns and special tokens live in their owners' code.

use crate::{
    format::added::special,
    spec::{AddedToken, Vocab, patterns},
};
use adler2::Adler32;
use alloc::{format, vec::Vec};

pub struct Known {
    /// The count of its tokens, and the Adler-32 of their spellings with a space after each.
    /// Unlike a hash of the file, these do not depend on its line endings.
    fingerprint: (usize, u32),
    pub pattern: &'static str,
    special: &'static [(&'static str, u32)],
    /// Ids that are called `<|reserved_special_token_N|>` unless they have a name.
    reserved: core::ops::Range<u32>,
}

const END: &str = "<|endoftext|>";

static KNOWN: [Known; 5] = [
    // r50k_base
    Known {
        fingerprint: (50256, 0xDEB1_D549),
        pattern: patterns::GPT2,
        special: &[(END, 50256)],
        reserved: 0..0,
    },
    // p50k_base
    Known {
        fingerprint: (50280, 0xE171_9AF7),
        pattern: patterns::GPT2,
        special: &[(END, 50256)],
        reserved: 0..0,
    },
    // cl100k_base
    Known {
        fingerprint: (100256, 0xA6FA_1BF2),
        pattern: patterns::CL100K,
        special: &[
            (END, 100257),
            ("<|fim_prefix|>", 100258),
            ("<|fim_middle|>", 100259),
            ("<|fim_suffix|>", 100260),
            ("<|endofprompt|>", 100276),
        ],
        reserved: 0..0,
    },
    // o200k_base
    Known {
        fingerprint: (199998, 0x09BE_5C31),
        pattern: patterns::O200K,
        special: &[(END, 199999), ("<|endofprompt|>", 200018)],
        reserved: 0..0,
    },
    // Llama 3's tokenizer.model, with the names that its tokens have had since 3.1.
    Known {
        fingerprint: (128000, 0x0AE0_B6BD),
        pattern: patterns::LLAMA3,
        special: &[
            ("<|begin_of_text|>", 128000),
            ("<|end_of_text|>", 128001),
            ("<|finetune_right_pad_id|>", 128004),
            ("<|start_header_id|>", 128006),
            ("<|end_header_id|>", 128007),
            ("<|eom_id|>", 128008),
            ("<|eot_id|>", 128009),
            ("<|python_tag|>", 128010),
        ],
        reserved: 128000..128256,
    },
];

#[inline(never)]
pub fn recognize(vocab: &Vocab) -> Option<&'static Known> {
    let (mut count, mut checksum) = (0, Adler32::new());
    for (_, token) in vocab.iter() {
        checksum.write_slice(token.as_bytes());
        checksum.write_slice(b" ");
        count += 1;
    }
    KNOWN.iter().find(|known| known.fingerprint == (count, checksum.checksum()))
}

impl Known {
    pub fn special_tokens(&self) -> Vec<AddedToken> {
        let named = self.special.iter().map(|&(token, id)| special(token, id));
        let unnamed =
            self.reserved.clone().filter(|id| self.special.iter().all(|token| token.1 != *id));
        let reserve = |(number, id)| special(&format!("<|reserved_special_token_{number}|>"), id);
        named.chain(unnamed.enumerate().map(reserve)).collect()
    }
}
