//! What a tokenizer makes of the text in the inbox that ends at `end`, stage by stage.

use crate::call::{Call, with_call, with_tokenizer};
use crate::{failure::Outcome, host::record, options::Flag, tokenizers::Handle};
use js_sys::{Array, Uint8Array, Uint32Array};
use subword::reserve::{TryGrow, with_room};
use subword::{MergeStep, Span, TokenKind, WordExplanation, inputs::NO_WORD};
use wasm_bindgen::prelude::*;

/// Where a token came from.
#[wasm_bindgen]
pub enum Origin {
    Model,
    Added,
    Template,
    Unknown,
    Byte,
}

impl From<TokenKind> for Origin {
    fn from(kind: TokenKind) -> Self {
        match kind {
            TokenKind::Added => Self::Added,
            TokenKind::Template => Self::Template,
            TokenKind::Unknown => Self::Unknown,
            TokenKind::Byte => Self::Byte,
            _ => Self::Model,
        }
    }
}

/// The `Stages` of pkg-template/tokenizer/explain.ts. They cross as columns, since a record for
/// each token would take as much of the host's heap again as the explanation does.
#[wasm_bindgen]
pub fn explain(handle: Handle, flags: u32, end: usize) -> Outcome<JsValue> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let text = inbox.text(0..end);
        let explained =
            tokenizer.explain(text, &options.for_text(), options.has(Flag::Template))?;
        scratch.utf16.build(text)?;
        let units = |span: Span| span.map(|at| scratch.utf16.offset(at));

        let (words, mut word_spans) = (Array::new(), with_room(2 * explained.words.len())?);
        for word in &explained.words {
            words.push(&word.text.as_str().into());
            word_spans.extend(units(word.span));
        }
        let (mut tokens, mut bytes, mut merges) = (Vec::new(), Vec::new(), Vec::new());
        for token in &explained.tokens {
            bytes.try_extend_from_slice(&token.bytes)?;
            push_merges(&token.merges, &mut merges)?;
            let ([start, end], word) = (units(token.span), token.word.unwrap_or(NO_WORD));
            let (origin, ends) = (Origin::from(token.kind) as u32, [bytes.len(), merges.len()]);
            tokens.try_extend_from_slice(&[token.id, start, end, word, origin])?;
            tokens.try_extend_from_slice(&ends.map(|end| end as u32))?;
        }
        let column = |numbers: &[u32]| JsValue::from(Uint32Array::from(numbers));
        Ok(record(&[
            ("normalized", explained.normalized.as_str().into()),
            ("words", words.into()),
            ("wordSpans", column(&word_spans)),
            ("tokens", column(&tokens)),
            ("bytes", Uint8Array::from(&bytes[..]).into()),
            ("merges", column(&merges)),
        ]))
    })
}

fn push_merges(steps: &[MergeStep], column: &mut Vec<u32>) -> subword::Result<()> {
    for &MergeStep { merge, rank, index, .. } in steps {
        column.try_extend_from_slice(&[merge.left, merge.right, merge.result, rank, index])?;
    }
    Ok(())
}

/// The merges that build a token, laid out as [`explain`] does.
#[wasm_bindgen(js_name = mergesOf)]
pub fn merges_of(handle: Handle, id: u32) -> Outcome<Vec<u32>> {
    with_tokenizer(handle, |tokenizer| {
        let mut column = Vec::new();
        push_merges(&tokenizer.merges_of(id)?, &mut column)?;
        Ok(column)
    })
}

/// The `WordExplanation` of pkg-template/types.ts.
#[wasm_bindgen(js_name = explainWord)]
pub fn explain_word(handle: Handle, end: usize) -> Outcome<JsValue> {
    with_call(handle, 0, |Call { tokenizer, inbox, .. }| {
        let (steps, segmentations) = (Array::new(), Array::new());
        let model = match &tokenizer.explain_word(inbox.text(0..end))? {
            WordExplanation::WordPiece(taken) => {
                for (rest, ids) in taken {
                    let matches = Uint32Array::from(&ids[..]).into();
                    steps.push(&record(&[("rest", rest.into()), ("matches", matches)]));
                }
                "wordpiece"
            }
            WordExplanation::Unigram(cuts) => {
                for cut in cuts {
                    let tokens = Array::new();
                    for &(id, score) in cut {
                        tokens.push(&record(&[("id", id.into()), ("score", score.into())]));
                    }
                    segmentations.push(&tokens);
                }
                "unigram"
            }
            WordExplanation::Bpe => "bpe",
            _ => "word",
        };
        Ok(record(&[
            ("model", model.into()),
            ("steps", steps.into()),
            ("segmentations", segmentations.into()),
        ]))
    })
}

/// The `n` most probable spellings.
#[wasm_bindgen(js_name = nBest, unchecked_return_type = "[ids: Uint32Array, score: number][]")]
pub fn n_best(handle: Handle, end: usize, n: usize) -> Outcome<Array> {
    with_call(handle, 0, |Call { tokenizer, inbox, .. }| {
        let spellings = Array::new();
        for (ids, score) in tokenizer.n_best(inbox.text(0..end), n)? {
            spellings.push(&Array::of2(&Uint32Array::from(&ids[..]), &score.into()));
        }
        Ok(spellings)
    })
}
