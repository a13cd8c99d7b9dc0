//! GPT-2's kind. Its alphabet is the 256 bytes, so no text is unknown.

use super::job::{Job, precompiled};
use crate::{
    Result, Spec,
    spec::{Bpe, Decoder, Model, Normalizer, PreTokenizer},
    text::byte_level,
    train::{
        bpe, counts::WordCounts, options::Options, spelling::Spelling, steps::Pace,
        vocabulary::Vocabulary,
    },
};
use alloc::{vec, vec::Vec};

pub(super) fn stages(
    options: &Options,
    vocabulary: &Vocabulary,
) -> Result<(Vec<Normalizer>, Vec<PreTokenizer>)> {
    vocabulary.require_room(256, "the bytes")?;
    let mut normalizers = precompiled(options)?;
    normalizers.extend(options.lowercases().then_some(Normalizer::Lowercase));
    Ok((normalizers, vec![PreTokenizer::ByteLevel { add_prefix_space: false, use_regex: true }]))
}

pub(super) async fn learn(mut job: Job, words: WordCounts, pace: &Pace) -> Result<Spec> {
    let mut ids = [0; 256];
    // In GPT-2's order, which is that of the characters that stand for them.
    for (c, byte) in ('!'..'\u{200}').filter_map(|c| Some((c, byte_level::to_byte(c)?))) {
        ids[byte as usize] = job.vocabulary.add(c.encode_utf8(&mut [0; 4]))?;
    }
    let spell = |word: &str, symbols: &mut Vec<u32>| {
        symbols.extend(word.bytes().map(|byte| ids[byte as usize]));
    };
    let spelling = Spelling::new(words, pace, spell).await;
    let longest = job.options.longest_piece();
    let merges = bpe::learn(spelling, &mut job.vocabulary, "", longest, pace).await?;
    job.into_spec(Model::Bpe(Bpe { merges, ..Bpe::default() }), Decoder::ByteLevel)
}
