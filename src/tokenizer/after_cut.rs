//! Tokenizes a text that starts at a cut.
//!
//! Stages treat a text's start in their own ways: they put a `▁` there, or strip it. So the text is
//! run together with the context of its cut, which takes all that, and is then left out.

use super::{
    options::TextOptions,
    output::Output,
    pipeline::Wanted,
    tables::{Scratch, Tables},
};
use crate::{
    Result, Tokens, Words,
    model::{Kind, Sink},
};
use core::{mem::take, ops::Range};

/// Appends the ids of `text` past its first `context` bytes, with no spans.
///
/// If the cut may be one of [`Cuts::InOrder`](super::Cuts), `score` is Unigram's for its word so far.
/// It is replaced with that of the last word.
pub fn tokenize(
    tables: &Tables,
    (text, context): (&str, usize),
    score: Option<&mut f64>,
    options: &TextOptions,
    tokens: &mut Tokens,
    Scratch { pipeline, encoder }: &mut Scratch,
) -> Result<()> {
    let (model, gate, mark) = (&tables.model, &tables.gate(options), tokens.ids.len());
    encoder.pay_for_warm_up(model, &tables.controls, text.len(), false);

    // Alone, the context makes just the added tokens and the bytes of words that it makes in `text`.
    let mut surplus = 0;
    tables.pipeline.run(
        &text[..context],
        gate,
        Wanted::default(),
        tokens,
        pipeline,
        &mut |_, words, _| {
            surplus += words.iter().map(|word| word.len()).sum::<usize>();
            Ok(())
        },
    )?;
    let added = tokens.ids.len() - mark;
    tokens.ids.truncate(mark);

    let mut carried = match (&model.kind, score) {
        (Kind::Unigram(unigram), Some(score)) => Some((unigram, take(score), score)),
        _ => None,
    };
    tables.pipeline.run(
        text,
        gate,
        Wanted::default(),
        tokens,
        pipeline,
        &mut |text, words, out| {
            drop_first_bytes(words, &mut surplus);
            let Some((unigram, first_score, last_score)) = &mut carried else {
                return encoder.encode(model, gate, text, words, out);
            };
            // The first word may have begun earlier and the last may go on, so the cache is not for them.
            let [first, last] = take_ends(words);
            let mut encode_end = |word: Option<Range<usize>>, out: &mut Output, scratch: &mut _| {
                let Some(word) = word else { return Ok(()) };
                let mut sink = Sink::new(text[word].as_bytes(), 0, false, out.tokens)?;
                sink.banned = gate.banned();
                unigram
                    .encode_from(take(first_score), &mut sink, scratch)
                    .map(|sum| **last_score = sum)
            };
            encode_end(first, out, &mut encoder.model.unigram)?;
            encoder.encode(model, gate, text, words, out)?;
            encode_end(last, out, &mut encoder.model.unigram)
        },
    )?;
    tokens.ids.drain(mark..tokens.ids.len().min(mark + added));
    Ok(())
}

/// Drops up to `count` bytes from the start of `words`, and lowers `count` by as many.
fn drop_first_bytes(words: &mut Words, count: &mut usize) {
    let mut from = 0;
    while *count > 0
        && let Some(word) = words.next_word(from)
    {
        let len = word.len().min(*count);
        words.drop(word.start..word.start + len);
        (*count, from) = (*count - len, word.end);
    }
}

/// Takes the first word out of `words`, and then the last.
fn take_ends(words: &mut Words) -> [Option<Range<usize>>; 2] {
    let first = words.next_word(0).inspect(|word| words.drop(word.clone()));
    let last = words.iter().last();
    [first, last.inspect(|word| words.drop(word.clone()))]
}
