//! A SentencePiece model in the components of tokenizer.json.

use super::pieces_of;
use crate::{
    Result,
    error::bail,
    format::{Quoted, added::in_id_order},
    spec::{
        Algorithm, Bpe, Decoder, Merge, Model, Normalizer, Pattern, PieceKind, PreTokenizer,
        SentencePiece, SentencePieceNormalizer, Spec, SplitBehavior, Unigram, Vocab, VocabIndex,
        user_defined_score,
    },
};
use alloc::{collections::BinaryHeap, string::String, vec, vec::Vec};

/// The nearest tokenizer that tokenizer.json can hold, or `None` if `spec` is not SentencePiece's.
pub fn convert(spec: &Spec) -> Result<Option<Spec>> {
    let Model::SentencePiece(model) = &spec.model else { return Ok(None) };
    let [Normalizer::SentencePiece(rules)] = &spec.normalizers[..] else {
        bail!(Unsupported, "a SentencePiece model with another normalizer has no tokenizer.json");
    };
    if let Some((_, piece)) = pieces_of(&spec.vocab, model, PieceKind::Unused).next() {
        bail!(
            Unsupported,
            "tokenizer.json cannot hold the unused piece {}: use toBytes",
            Quoted(piece)
        );
    }
    let vocab = respell(spec)?;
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
        normalizers: normalizers(rules),
        pre_tokenizers,
        template: spec.template.clone(),
        decoders: Some(decoders(rules)),
        settings: spec.settings.clone(),
        ..Spec::new(vocab, converted)
    }))
}

/// The pieces, under the names that added tokens give to some of them.
fn respell(spec: &Spec) -> Result<Vocab> {
    let mut added = in_id_order(&spec.added_tokens)?.into_iter().peekable();
    let mut vocab = Vocab::default();
    for (id, piece) in spec.vocab.iter() {
        vocab.push(added.next_if(|token| token.id == id).map_or(piece, |token| &token.content))?;
    }
    Ok(vocab)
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

fn decoders(rules: &SentencePieceNormalizer) -> Vec<Decoder> {
    let unescape =
        Decoder::Replace { pattern: Pattern::Literal("▁".into()), content: " ".into() };
    let mut steps = vec![unescape, Decoder::ByteFallback, Decoder::Fuse];
    if rules.add_dummy_prefix || rules.remove_extra_whitespaces {
        steps.push(Decoder::Strip { content: ' ', start: 1, stop: 0 });
    }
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

/// sentencepiece joins any two neighbours that spell a piece, so each cut of a piece is a merge.
fn merges(vocab: &Vocab, model: &SentencePiece) -> Vec<Merge> {
    let index = VocabIndex::new(vocab);
    let mut ranked = BinaryHeap::new();
    for (result, piece) in pieces_of(vocab, model, PieceKind::Normal) {
        let score = model.scores.get(result as usize).map_or(0, |score| in_order(*score));
        for (cut, _) in piece.char_indices().skip(1).take(MAX_CUTS) {
            let half = |half| index.get(vocab, half);
            // Of equal scores it takes the leftmost, so a run of spaces grows from its start.
            if let Some((left, right)) = half(&piece[..cut]).zip(half(&piece[cut..])) {
                ranked.push([score, cut as u32, left, right, result]);
            }
        }
    }
    let best_first = core::iter::from_fn(|| ranked.pop());
    best_first.map(|[.., left, right, result]| Merge { left, right, result }).collect()
}

/// sentencepiece trains no piece of more characters.
const MAX_CUTS: usize = 512;

/// An integer that sorts as `score` does.
fn in_order(score: f32) -> u32 {
    if score < 0.0 { !score.to_bits() } else { score.to_bits() | 1 << 31 }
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
