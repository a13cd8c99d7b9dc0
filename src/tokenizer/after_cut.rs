//! Tokenizes a text that starts at a cut.
//!
//! Stages treat a text's start in their own ways: they put a `▁` there, or strip it. So the text is
//! run together with the context of its cut, which takes all that, and is then left out.

use super::{
    options::TextOptions,
    output::Output,
    pipeline::Wanted,
    tables::{Scratch, Tables},
    warm_up::Subject,
};
use crate::{
    Result, Tokens, Words,
    features::FAMILIES,
    model::{Kind, Sink},
};
use core::{mem::take, ops::Range};

/// Appends the ids of `text` past its first `context` bytes, with no spans.
///
/// If the text starts or ends inside a word, `score` is Unigram's for the first word so far. It is
/// replaced with that of the last word.
pub fn tokenize(
    tables: &Tables,
    (text, context): (&str, usize),
    score: Option<&mut f64>,
    options: &TextOptions,
    tokens: &mut Tokens,
    scratch: &mut Scratch,
) -> Result<()> {
    let mark = tokens.ids.len();
    // Alone, the context gives just the tokens that it gives in `text`. But it may start inside a
    // word, which a vocabulary with no unknown token can refuse.
    let needs_score = score.is_some() && matches!(tables.model.kind, Kind::Unigram(_));
    let is_plain =
        !needs_score && tables.tokenize(&text[..context], options, tokens, scratch).is_ok();
    let of_context = tokens.ids.len() - mark;
    tokens.ids.truncate(mark);
    let of_context = if is_plain || !FAMILIES {
        tables.tokenize(text, options, tokens, scratch).map(|()| of_context)?
    } else {
        tokenize_later_words(tables, (text, context), score, options, tokens, scratch)?
    };
    tokens.ids.drain(mark..tokens.ids.len().min(mark + of_context));
    Ok(())
}

/// Keeps the context's words from the model. Gives the number of its added tokens, which come first.
fn tokenize_later_words(
    tables: &Tables,
    (text, context): (&str, usize),
    score: Option<&mut f64>,
    options: &TextOptions,
    tokens: &mut Tokens,
    Scratch { pipeline, encoder, warm_up }: &mut Scratch,
) -> Result<usize> {
    let (model, gate, mark) = (&tables.model, &tables.gate(options), tokens.ids.len());
    warm_up.pay(text.len(), Subject { model, gate, encoder, offsets: false });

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
    Ok(added)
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
