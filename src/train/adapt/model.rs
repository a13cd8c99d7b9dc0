//! What all the kinds of model have in common, so that one way of training serves them all.

use crate::{
    Result, Spec, TextOptions, Tokenizer, Tokens,
    spec::{Algorithm, Model, PieceKind, Vocab, byte_of_token},
};

/// Which of SentencePiece's four ways `model` gains tokens in. WordPiece's are learned as BPE's are.
pub(super) fn algorithm(model: &Model) -> Algorithm {
    match model {
        Model::Bpe(_) | Model::WordPiece(_) => Algorithm::Bpe,
        Model::Unigram(_) => Algorithm::Unigram,
        Model::WordLevel { .. } => Algorithm::Word,
        Model::SentencePiece(model) => model.algorithm,
    }
}

/// The marks of a token that continues a word, and of one that ends it. Either may be empty.
pub(super) fn marks(model: &Model) -> (&str, &str) {
    match model {
        Model::Bpe(model) => (&model.continuing_prefix, &model.end_suffix),
        Model::WordPiece(model) => (&model.continuing_prefix, ""),
        _ => ("", ""),
    }
}

pub(super) fn has_byte_fallback(model: &Model) -> bool {
    match model {
        Model::Bpe(model) => model.byte_fallback,
        Model::Unigram(model) => model.byte_fallback,
        Model::SentencePiece(model) => model.byte_fallback,
        _ => false,
    }
}

/// The part that the token `id` plays in the model of `spec`.
pub(super) fn kind(spec: &Spec, id: u32) -> PieceKind {
    let unknown = match &spec.model {
        Model::SentencePiece(model) => {
            return model.kinds.get(id as usize).copied().unwrap_or(PieceKind::Normal);
        }
        Model::Bpe(model) => model.unknown,
        Model::WordPiece(model) => model.unknown,
        Model::Unigram(model) => model.unknown,
        Model::WordLevel { unknown } => *unknown,
    };
    if unknown == Some(id) {
        PieceKind::Unknown
    } else if has_byte_fallback(&spec.model) && spec.vocab.get(id).and_then(byte_of_token).is_some()
    {
        PieceKind::Byte
    } else {
        PieceKind::Normal
    }
}

/// The score of the token `id`, if the model has scores.
pub(super) fn score(model: &Model, id: u32) -> Option<f64> {
    match model {
        Model::Unigram(model) => model.scores.get(id as usize).copied(),
        Model::SentencePiece(model) => model.scores.get(id as usize).copied().map(f64::from),
        _ => None,
    }
}

/// The lowest score of a token that was learned from text, or else 0.
pub(super) fn lowest_score(spec: &Spec) -> f64 {
    let learned = (0..spec.vocab.len()).filter(|&id| kind(spec, id) == PieceKind::Normal);
    learned.map_while(|id| score(&spec.model, id)).fold(0.0, f64::min)
}

/// Tells the model of the vocabulary's next token, if it keeps anything by id.
pub(super) fn describe_next(model: &mut Model, kind: PieceKind, score: f64) {
    match model {
        Model::Unigram(model) => model.scores.push(score),
        Model::SentencePiece(model) => {
            model.scores.push(score as f32);
            model.kinds.push(kind);
        }
        _ => {}
    }
}

/// A model with no stages around it. It takes words as its vocabulary spells them.
pub(super) struct BareModel {
    tokenizer: Tokenizer,
    tokens: Tokens,
}

impl BareModel {
    pub fn new(vocab: &Vocab, model: &Model) -> Result<Self> {
        let tokenizer = Tokenizer::new(Spec::new(vocab.clone(), model.clone()))?;
        Ok(Self { tokenizer, tokens: Tokens::default() })
    }

    pub fn encode(&mut self, word: &str) -> Result<&[u32]> {
        self.tokens.clear();
        self.tokenizer.tokenize_into(word, &TextOptions::default(), &mut self.tokens)?;
        Ok(&self.tokens.ids)
    }
}
