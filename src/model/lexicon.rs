//! The vocabulary as the bytes that a model meets in text.

use crate::{
    spec::{Model, PieceKind, Spec},
    text::byte_level,
};
use alloc::vec::Vec;
use core::ops::Range;
use wide::u8x16;

/// Two stages only respell text: one writes bytes as `Ġ` and its kin, the other spaces as `▁`.
/// Undoing that in the vocabulary, once, saves doing it to every text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The model reads what the vocabulary has.
    AsWritten,
    /// The model reads raw bytes.
    Bytes,
    /// The model reads a space wherever the vocabulary has `▁`.
    PlainSpaces,
}

impl Spelling {
    /// As [`push_text`](Self::push_text) for the first `len` bytes of `tokens`, if they are a few
    /// that stand for themselves after any space, as most are.
    #[inline(always)]
    fn push_plain(self, tokens: &[u8], len: usize, text: &mut Vec<u8>) -> bool {
        let skipped = match (self, tokens) {
            (Self::Bytes, [0xC4, 0xA0, ..]) => 'Ġ'.len_utf8(),
            (Self::PlainSpaces, [0xE2, 0x96, 0x81, ..]) => '▁'.len_utf8(),
            _ => 0,
        };
        let Some(&window) = tokens[skipped..].first_chunk() else { return false };
        let bytes = u8x16::from_array(window);
        let equal = |byte| bytes.simd_eq(u8x16::splat(byte));
        let others = match self {
            Self::AsWritten => 0,
            Self::Bytes => {
                (bytes - u8x16::splat(b'!')).simd_gt(u8x16::splat(b'~' - b'!')).to_bitmask()
            }
            Self::PlainSpaces => (equal(b' ') | equal(0xE2)).to_bitmask(),
        };
        let is_plain = (others | 1 << 16).trailing_zeros() as usize >= len - skipped;
        if is_plain {
            // Writing too much and taking some back is quicker than a short copy.
            text.push(b' ');
            text.truncate(text.len() - usize::from(skipped == 0));
            text.extend(window);
            text.truncate(text.len() - 16 + len - skipped);
        }
        is_plain
    }

    /// The character of the text that `c` stands for. A byte counts as the character of its value.
    pub fn read_char(self, c: char) -> Option<char> {
        match (self, c) {
            (Self::Bytes, _) => byte_level::to_byte(c).map(char::from),
            (Self::PlainSpaces, ' ') => None,
            (Self::PlainSpaces, '▁') => Some(' '),
            _ => Some(c),
        }
    }

    /// Appends the text that `token` stands for, or nothing if no text leads to it.
    pub fn push_text(self, token: &str, text: &mut Vec<u8>) {
        match self {
            Self::AsWritten => text.extend(token.as_bytes()),
            Self::Bytes => _ = byte_level::push_bytes(token, text),
            Self::PlainSpaces if token.as_bytes().contains(&b' ') => {}
            Self::PlainSpaces => {
                let mut rest = token.as_bytes();
                while let [first, tail @ ..] = rest {
                    let after_space = rest.strip_prefix("▁".as_bytes());
                    text.push(if after_space.is_some() { b' ' } else { *first });
                    rest = after_space.unwrap_or(tail);
                }
            }
        }
    }
}

/// Whether text can lead to a SentencePiece piece of this kind.
pub fn is_matched(kind: PieceKind) -> bool {
    matches!(kind, PieceKind::Normal | PieceKind::UserDefined)
}

/// The text of each of a range of ids. It is empty where no text leads to the id.
pub struct Lexicon {
    pub spelling: Spelling,
    /// The length of the longest.
    pub longest: usize,
    text: Vec<u8>,
    starts: Vec<u32>,
}

impl Lexicon {
    /// All the tokens of `spec`.
    pub fn whole(spec: &Spec, spelling: Spelling) -> Self {
        Self::new(spec, spelling, 0..spec.vocab.len())
    }

    /// The tokens `ids`, which are numbered from 0 here.
    #[inline(never)]
    pub fn new(spec: &Spec, spelling: Spelling, ids: Range<u32>) -> Self {
        let bytes = spec.vocab.text_len().min(ids.len() * 16);
        let (text, mut starts) =
            (Vec::with_capacity(bytes + 17), Vec::with_capacity(ids.len() + 1));
        starts.push(0);
        let mut lexicon = Self { spelling, longest: 0, text, starts };
        // V8 optimises a function only between calls.
        ids.clone()
            .step_by(256)
            .for_each(|first| lexicon.add(spec, first..ids.end.min(first + 256)));
        lexicon
    }

    #[inline(never)]
    fn add(&mut self, Spec { vocab, model, .. }: &Spec, ids: Range<u32>) {
        let kinds = if let Model::SentencePiece(model) = model { &model.kinds[..] } else { &[] };
        for id in ids {
            let (start, (text, len)) = (self.text.len(), vocab.text_from(id));
            let is_matched = len > 0 && kinds.get(id as usize).is_none_or(|&kind| is_matched(kind));
            if is_matched && !self.spelling.push_plain(text, len, &mut self.text) {
                self.spelling.push_text(vocab.get(id).unwrap_or_default(), &mut self.text);
                // A byte-level vocabulary has a token for 0xFF, which is in no text and no `Key`.
                if self.text[start..].contains(&0xFF) {
                    self.text.truncate(start);
                }
            }
            self.close(start);
        }
    }

    fn close(&mut self, start: usize) {
        self.starts.push(self.text.len() as u32);
        self.longest = self.longest.max(self.text.len() - start);
    }

    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u8] {
        match self.starts.get(id as usize..) {
            Some(&[start, end, ..]) => &self.text[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The text of `id`, and then that of all later ids.
    #[inline]
    pub fn text_from(&self, id: u32) -> &[u8] {
        &self.text[self.starts[id as usize] as usize..]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], u32)> {
        (0..self.len()).map(|id| (self.get(id), id)).filter(|(text, _)| !text.is_empty())
    }
}
