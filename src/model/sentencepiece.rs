//! SentencePiece's four models, in terms of ours.

use super::{
    Bpe, Kind, Lexicon, Spelling, Unigram, WordLevel, dictionary::Dictionary, unknown::Unknown,
};
use crate::{
    Result, Spec,
    error::bail,
    limits::MAX_ID,
    spec::{self, Algorithm, Merge, PieceKind, SentencePiece, Vocab, user_defined_score},
    text::utf8::{char_len, is_continuation},
};
use alloc::vec::Vec;

pub fn compile(model: &SentencePiece, vocab: &Vocab, spelling: Spelling) -> Result<Kind> {
    let kind = |id: u32| model.kinds[id as usize];
    let lexicon = Lexicon::new(vocab, spelling, &|id| {
        matches!(kind(id), PieceKind::Normal | PieceKind::UserDefined)
    });
    let unknown_id = (0..vocab.len()).find(|&id| kind(id) == PieceKind::Unknown);
    let unknown = Unknown::with_fallback(unknown_id, model.byte_fallback, vocab);
    Ok(match model.algorithm {
        Algorithm::Unigram => Kind::Unigram(unigram(model, vocab, lexicon, unknown)),
        Algorithm::Bpe | Algorithm::Char => Kind::Bpe(bpe(model, vocab, lexicon, unknown)?.into()),
        Algorithm::Word => Kind::WordLevel(WordLevel::for_sentences(lexicon, unknown)),
    })
}

/// The user-defined pieces that are matched ahead of the model, as added tokens are.
pub fn kept_whole(spec: &Spec) -> impl Iterator<Item = (u32, &str)> {
    let kinds = match &spec.model {
        spec::Model::SentencePiece(model)
            if matches!(model.algorithm, Algorithm::Bpe | Algorithm::Char) =>
        {
            &model.kinds[..]
        }
        _ => &[],
    };
    let ids = kinds.iter().zip(0..).filter(|(kind, _)| **kind == PieceKind::UserDefined);
    ids.filter_map(|(_, id)| Some((id, spec.vocab.get(id)?)))
}

fn unigram(model: &SentencePiece, vocab: &Vocab, lexicon: Lexicon, unknown: Unknown) -> Unigram {
    let mut lowest = f32::MAX;
    let scores =
        model.scores.iter().zip(&model.kinds).zip(0..).map(|((&score, kind), id)| match kind {
            PieceKind::UserDefined => user_defined_score(vocab.get(id).unwrap_or_default()) as f32,
            PieceKind::Normal => {
                lowest = lowest.min(score);
                score
            }
            _ => score,
        });
    let scores = scores.map(f64::from).collect();
    Unigram::with_scores(lexicon, scores, lowest as f64, unknown, true)
}

/// SentencePiece lists no merges: any two neighbours that spell a piece merge, by its score.
#[inline(never)]
fn bpe(model: &SentencePiece, vocab: &Vocab, lexicon: Lexicon, unknown: Unknown) -> Result<Bpe> {
    let mut by_score: Vec<u64> = Vec::new();
    for (id, piece) in vocab.iter().filter(|_| model.algorithm == Algorithm::Bpe) {
        match model.kinds[id as usize] {
            PieceKind::Normal => {
                by_score.push((descending(model.scores[id as usize]) as u64) << 32 | id as u64)
            }
            PieceKind::Unused if piece.chars().count() > 1 => {
                bail!(
                    Unsupported,
                    "SentencePiece BPE with unused pieces, such as id {id}, is not supported"
                )
            }
            _ => {}
        }
    }
    by_score.sort_unstable();
    let tokens = with_every_char(Dictionary::new(lexicon), &by_score)?;

    let mut ranks = alloc::vec![0; vocab.len() as usize];
    let mut merges = Vec::new();
    for (tied, rank) in by_score.chunk_by(|a, b| a >> 32 == b >> 32).zip(0..) {
        for result in tied.iter().map(|&entry| entry as u32) {
            ranks[result as usize] = rank;
            let text = tokens.lexicon.get(result);
            merges.extend((1..text.len()).filter(|&at| !is_continuation(text[at])).filter_map(
                |at| {
                    Some(Merge {
                        left: tokens.get(&text[..at])?,
                        right: tokens.get(&text[at..])?,
                        result,
                    })
                },
            ));
        }
    }
    let model = spec::Bpe { merges, fuse_unknown: true, ..spec::Bpe::default() };
    Ok(Bpe::ranked(&model, &|_, result| ranks[result as usize], tokens, unknown, vocab.len()))
}

/// A character can be part of a piece without being one. It gets an id past the vocabulary.
#[inline(never)]
fn with_every_char(tokens: Dictionary, pieces: &[u64]) -> Result<Dictionary> {
    let mut missing: Vec<u64> = Vec::new();
    for &piece in pieces {
        let text = tokens.lexicon.get(piece as u32);
        for at in (0..text.len()).filter(|&at| !is_continuation(text[at])) {
            if tokens.get(&text[at..at + char_len(text[at])]).is_none() {
                missing.push(crate::text::utf8::char_at(text, at).0 as u64);
            }
        }
    }
    if missing.is_empty() {
        return Ok(tokens);
    }
    missing.sort_unstable();
    missing.dedup();
    let mut lexicon = tokens.lexicon;
    for c in missing.into_iter().filter_map(|code| char::from_u32(code as u32)) {
        lexicon.push(c.encode_utf8(&mut [0; 4]).as_bytes());
    }
    if lexicon.len() > MAX_ID {
        bail!(LimitExceeded, "the model has more than {MAX_ID} pieces and characters");
    }
    Ok(Dictionary::new(lexicon))
}

/// A key that sorts the highest score first.
fn descending(score: f32) -> u32 {
    let bits = score.to_bits();
    if score.is_sign_negative() { bits } else { !bits & u32::MAX >> 1 }
}
