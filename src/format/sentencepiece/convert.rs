//! A SentencePiece model in the components of tokenizer.json.

use super::pieces::{pieces_of, respell};
use crate::{
    Result,
    error::bail,
    format::json::Quoted,
    spec::{
        Algorithm, Bpe, Decoder, Merge, Model, Normalizer, Pattern, PieceKind, PreTokenizer,
        SentencePiece, SentencePieceNormalizer, Spec, SplitBehavior, Unigram, Vocab, VocabIndex,
        user_defined_score,
    },
};
use alloc::{collections::BinaryHeap, string::String, vec, vec::Vec};

/// The nearest tokenizer that tokenizer.json can hold, or `None` if it can hold `spec`.
pub fn convert(spec: &Spec) -> Result<Option<Spec>> {
    let (mut steps, mut adds_space) = (Vec::new(), false);
    for normalizer in &spec.normalizers {
        match normalizer {
            Normalizer::SentencePiece(rules) => {
                adds_space |= rules.add_dummy_prefix || rules.remove_extra_whitespaces;
                steps.extend(normalizers(rules));
            }
            other => steps.push(other.clone()),
        }
    }
    let Model::SentencePiece(model) = &spec.model else {
        // A GGUF file's Unigram has SentencePiece's normaliser alone.
        return Ok((steps != spec.normalizers).then(|| Spec { normalizers: steps, ..spec.clone() }));
    };
    if let Some((_, piece)) = pieces_of(&spec.vocab, model, PieceKind::Unused).next() {
        bail!(
            Unsupported,
            "tokenizer.json cannot hold the unused piece {}: save it as bytes",
            Quoted(piece)
        );
    }
    let vocab = respell(&spec.vocab, &spec.added_tokens)?;
    let unknown = pieces_of(&vocab, model, PieceKind::Unknown).next().map(|(id, _)| id);
    let split = |pattern, behavior| vec![PreTokenizer::Split { pattern, behavior, invert: false }];
    let (converted, pre_tokenizers) = match model.algorithm {
        Algorithm::Unigram => (unigram(&vocab, model, unknown), vec![]),
        Algorithm::Word => {
            let stages = split(Pattern::Literal("▁".into()), SplitBehavior::MergedWithNext);
            (Model::WordLevel { unknown }, stages)
        }
        // User-defined pieces never merge: they are cut out, and found as whole words.
        Algorithm::Bpe | Algorithm::Char => {
            let whole = any_of(pieces_of(&vocab, model, PieceKind::UserDefined));
            let bpe = Bpe {
                merges: if model.algorithm == Algorithm::Bpe {
                    merges(&vocab, model)
                } else {
                    vec![]
                },
                unknown,
                fuse_unknown: true,
                byte_fallback: model.byte_fallback,
                ignore_merges: whole.is_some(),
                ..Bpe::default()
            };
            (Model::Bpe(bpe), whole.map_or(vec![], |whole| split(whole, SplitBehavior::Isolated)))
        }
    };
    Ok(Some(Spec {
        added_tokens: spec.added_tokens.clone(),
        normalizers: steps,
        pre_tokenizers: [&spec.pre_tokenizers[..], &pre_tokenizers].concat(),
        template: spec.template.clone(),
        decoders: spec.decoders.as_deref().map(|own| decoders(own, adds_space)),
        settings: spec.settings.clone(),
        ..Spec::new(vocab, converted)
    }))
}

fn normalizers(rules: &SentencePieceNormalizer) -> Vec<Normalizer> {
    let replace = |pattern, content: &str| Normalizer::Replace { pattern, content: content.into() };
    let regex = |regex: &str| Pattern::Regex(regex.into());
    let mut steps = Vec::new();
    if !rules.charsmap.is_empty() {
        steps.push(Normalizer::Precompiled(rules.charsmap.clone()));
    }
    if rules.remove_extra_whitespaces {
        steps.extend([replace(regex(" {2,}"), " "), replace(regex(r"\A |[ ▁]+\z"), "")]);
    }
    match (rules.add_dummy_prefix, rules.whitespace_as_suffix) {
        (true, false) => steps.push(Normalizer::Prepend(" ".into())),
        (true, true) => steps.push(replace(regex(r"(?<=[\s\S])\z"), " ")),
        _ => {}
    }
    if rules.escape_whitespaces {
        steps.push(replace(Pattern::Literal(" ".into()), "▁"));
    }
    steps
}

/// tokenizers has nothing like a denormaliser.
fn decoders(own: &[Decoder], adds_space: bool) -> Vec<Decoder> {
    let mut steps = Vec::new();
    for decoder in own {
        match decoder {
            Decoder::SentencePiece { .. } => steps.extend(piece_decoders(adds_space)),
            Decoder::Denormalize(_) => {}
            other => steps.push(other.clone()),
        }
    }
    steps
}

/// Joins pieces and bytes into text, without the first space if the tokenizer has added one.
pub fn piece_decoders(adds_space: bool) -> Vec<Decoder> {
    let unescape =
        Decoder::Replace { pattern: Pattern::Literal("▁".into()), content: " ".into() };
    let mut steps = vec![unescape, Decoder::ByteFallback, Decoder::Fuse];
    steps.extend(adds_space.then_some(Decoder::Strip { content: ' ', start: 1, stop: 0 }));
    steps
}

fn unigram(vocab: &Vocab, model: &SentencePiece, unknown: Option<u32>) -> Model {
    let lowest = model.scores.iter().copied().fold(0.0, f32::min);
    let pieces = vocab.iter().zip(&model.kinds).zip(&model.scores);
    let scores = pieces.map(|(((_, piece), kind), &score)| match kind {
        PieceKind::UserDefined => user_defined_score(piece),
        // tokenizers would find `<0x41>` or `</s>` in text, unless its characters score better apart.
        PieceKind::Byte | PieceKind::Control | PieceKind::Unknown => {
            (piece.len() + 1) as f64 * f64::from(lowest)
        }
        _ => f64::from(score),
    });
    Model::Unigram(Unigram {
        scores: scores.collect(),
        unknown,
        byte_fallback: model.byte_fallback,
    })
}

/// The merges that a BPE model implies, between pieces that it has.
pub fn merges(vocab: &Vocab, model: &SentencePiece) -> Vec<Merge> {
    let index = VocabIndex::new(vocab);
    model.merges(vocab, &mut |half| index.get(vocab, half))
}

/// A pattern for the longest of `pieces`, if there are any.
fn any_of<'a>(pieces: impl Iterator<Item = (u32, &'a str)>) -> Option<Pattern> {
    let mut by_length: BinaryHeap<_> = pieces.map(|(_, piece)| (piece.len(), piece)).collect();
    let mut regex = String::new();
    while let Some((_, piece)) = by_length.pop() {
        for c in piece.chars() {
            regex.extend(r"\^$.|?*+()[]{}".contains(c).then_some('\\').into_iter().chain([c]));
        }
        regex.push('|');
    }
    regex.pop().map(|_| Pattern::Regex(regex))
}
