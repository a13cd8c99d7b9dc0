//! The settings in `model`, both ways.

use super::bulk::Bulk;
use crate::{
    Result,
    error::bail,
    format::{
        json::{Field, Object, Verbatim, name_of},
        sentencepiece::{self, ALGORITHMS},
    },
    spec::{Bpe, Model, SentencePiece, Spec, Unigram, WordPiece},
};
use alloc::{string::String, vec::Vec};

/// Makes a spec that is only a model.
#[inline(never)]
pub fn read(field: &Field, bulk: Bulk) -> Result<Spec> {
    let Bulk { vocab, merges, scores, kinds } = bulk;
    let flag = |key| field.get(key).flag_or(false);
    let prefix = field.get("continuing_subword_prefix");
    let unknown = match field.get("unk_id").optional(Field::integer)? {
        Some(id) if vocab.get(id).is_none() => {
            return Err(field.get("unk_id").expected("an id in the vocabulary"));
        }
        Some(id) => Some(id),
        None => field.get("unk_token").optional(Field::text)?.and_then(|token| vocab.find(token)),
    };
    let implied = match (&merges, &scores) {
        (Some(_), _) => "BPE",
        (_, Some(_)) => "Unigram",
        _ if prefix.is_stated() => "WordPiece",
        _ => "WordLevel",
    };
    let model = match (field.get("type").text_or(implied)?, merges, scores) {
        ("BPE", Some(merges), _) => Model::Bpe(Bpe {
            merges,
            unknown,
            missing_unknown: field
                .get("unk_token")
                .optional(Field::text)?
                .filter(|_| unknown.is_none())
                .map(Into::into),
            fuse_unknown: flag("fuse_unk")?,
            byte_fallback: flag("byte_fallback")?,
            ignore_merges: flag("ignore_merges")?,
            continuing_prefix: prefix.text_or("")?.into(),
            end_suffix: field.get("end_of_word_suffix").text_or("")?.into(),
            dropout: field.get("dropout").optional(read_chance)?,
        }),
        ("BPE", ..) => bail!(InvalidFile, "model.merges is missing"),
        ("WordPiece", ..) => Model::WordPiece(WordPiece {
            unknown,
            continuing_prefix: prefix.text_or("##")?.into(),
            max_word_chars: field.get("max_input_chars_per_word").integer_or(u32::MAX)?,
        }),
        ("Unigram", _, Some(scores)) => {
            Model::Unigram(Unigram { scores, unknown, byte_fallback: flag("byte_fallback")? })
        }
        ("Unigram", ..) => bail!(InvalidFile, "model.vocab must be a list of [token, score]"),
        ("WordLevel", ..) => Model::WordLevel { unknown },
        // Only a file of `to_bytes` has kinds.
        ("SentencePiece", _, Some(scores)) if kinds.len() == scores.len() => {
            let model = SentencePiece {
                algorithm: field.get("model_type").one_of(ALGORITHMS)?,
                scores: scores.into_iter().map(|score| score as f32).collect(),
                kinds,
                byte_fallback: flag("byte_fallback")?,
                whitespace_as_suffix: flag("whitespace_as_suffix")?,
                unlisted: field.get("unlisted").optional(read_unlisted)?,
            };
            sentencepiece::check(&vocab, &model)?;
            Model::SentencePiece(model)
        }
        _ => return Err(field.get("type").unsupported()),
    };
    Ok(Spec::new(vocab, model))
}

fn read_unlisted(field: &Field) -> Result<Vec<(String, f32)>> {
    let mut pieces = Vec::new();
    for piece in field.items()? {
        let (text, score) = (piece.at(0).string()?, piece.at(1).float()? as f32);
        if text.is_empty() || !score.is_finite() {
            return Err(piece.expected("a piece and its score"));
        }
        pieces.push((text, score));
    }
    Ok(pieces)
}

fn read_chance(field: &Field) -> Result<f32> {
    match field.float()? {
        chance @ 0.0..=1.0 => Ok(chance as f32),
        _ => Err(field.expected("between 0 and 1")),
    }
}

pub fn write(spec: &Spec) -> Object {
    let spell = |id: Option<u32>| spec.vocab.get(id?);
    // WordPiece and WordLevel must name an unknown token, even where there is none.
    let must_spell = |id| spell(id).unwrap_or("<no unknown token>");
    match &spec.model {
        Model::Bpe(bpe) => Object::typed("BPE")
            .with("dropout", &bpe.dropout.map(f64::from))
            .with("unk_token", &spell(bpe.unknown).or(bpe.missing_unknown.as_deref()))
            .with("continuing_subword_prefix", &unless_empty(&bpe.continuing_prefix))
            .with("end_of_word_suffix", &unless_empty(&bpe.end_suffix))
            .with("fuse_unk", &bpe.fuse_unknown)
            .with("byte_fallback", &bpe.byte_fallback)
            .with("ignore_merges", &bpe.ignore_merges),
        Model::WordPiece(model) => Object::typed("WordPiece")
            .with("unk_token", &must_spell(model.unknown))
            .with("continuing_subword_prefix", &model.continuing_prefix)
            .with("max_input_chars_per_word", &model.max_word_chars),
        Model::Unigram(model) => Object::typed("Unigram")
            .with("unk_id", &model.unknown)
            .with("byte_fallback", &model.byte_fallback),
        Model::WordLevel { unknown } => {
            Object::typed("WordLevel").with("unk_token", &must_spell(*unknown))
        }
        Model::SentencePiece(model) => {
            let mut object = Object::typed("SentencePiece")
                .with("model_type", &name_of(ALGORITHMS, model.algorithm))
                .with("byte_fallback", &model.byte_fallback)
                .with("whitespace_as_suffix", &model.whitespace_as_suffix);
            if let Some(pieces) = &model.unlisted {
                let write =
                    |(piece, score): &(String, f32)| Verbatim::pair(piece, &f64::from(*score));
                object.add("unlisted", &pieces.iter().map(write).collect::<Vec<_>>());
            }
            object
        }
    }
}

fn unless_empty(mark: &str) -> Option<&str> {
    (!mark.is_empty()).then_some(mark)
}
