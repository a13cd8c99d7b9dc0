//! SentencePiece's `.model` files, both ways.

mod convert;
mod pieces;
mod proto;

use super::{
    added::special,
    json::{Names, Quoted, ToJson},
};
use crate::{
    Result,
    error::{bail, error},
    spec::{
        Algorithm, Decoder, Model, Normalizer, PieceKind, Roles, SentencePiece,
        SentencePieceNormalizer, Spec, Vocab, byte_of_token,
    },
};
use alloc::{format, string::String, vec, vec::Vec};
use prost::Message;

pub use convert::{convert, merges, piece_decoders};
pub use pieces::{pieces_of, respell};

/// In the order of their numbers in a file, which start at 1.
pub const ALGORITHMS: &Names<Algorithm> = &[
    ("unigram", Algorithm::Unigram),
    ("bpe", Algorithm::Bpe),
    ("word", Algorithm::Word),
    ("char", Algorithm::Char),
];

/// Likewise.
const KINDS: [PieceKind; 6] = {
    use PieceKind::*;
    [Normal, Unknown, Control, UserDefined, Unused, Byte]
};

/// Pieces are decoded before they can be counted. The largest real models have 9 MB.
const MAX_MODEL_BYTES: usize = 32 << 20;

#[inline(never)]
pub fn read(file: &[u8]) -> Result<Spec> {
    if file.len() > MAX_MODEL_BYTES {
        bail!(
            LimitExceeded,
            "a SentencePiece model may have at most {} MiB",
            MAX_MODEL_BYTES >> 20
        );
    }
    // The normaliser comes last, so a file that is cut between two pieces lacks it.
    let Ok(proto::Model { pieces, trainer, normalizer: Some(rules), denormalizer }) =
        proto::Model::decode(file)
    else {
        bail!(InvalidFile, "this SentencePiece model is damaged or cut short: get the file again");
    };
    let denormalizer = denormalizer.filter(|rules| !rules.precompiled_charsmap.is_empty());
    // sentencepiece's trainer turns all three off.
    if denormalizer.as_ref().is_some_and(|rules| {
        rules.add_dummy_prefix || rules.remove_extra_whitespaces || rules.escape_whitespaces
    }) {
        bail!(Unsupported, "a denormalizer that adds, drops or escapes spaces is not supported");
    }
    let Some(&(_, algorithm)) = numbered(ALGORITHMS, trainer.model_type) else {
        bail!(Unsupported, "SentencePiece's model_type {} is not supported", trainer.model_type);
    };
    let mut vocab = Vocab::with_capacity(pieces.len(), 0);
    for piece in &pieces {
        vocab.push(&piece.text)?;
    }
    let model = SentencePiece {
        algorithm,
        scores: pieces.iter().map(|piece| piece.score).collect(),
        kinds: pieces.iter().map(|piece| kind(piece.kind)).collect::<Result<_>>()?,
        byte_fallback: trainer.byte_fallback,
        whitespace_as_suffix: trainer.treat_whitespace_as_suffix,
        unlisted: None,
    };
    check(&vocab, &model)?;

    let of_kind = |kind| pieces_of(&vocab, &model, kind).map(|(_, piece)| piece);
    let control =
        |piece: String| of_kind(PieceKind::Control).any(|found| found == piece).then_some(piece);
    let roles = Roles {
        bos: control(trainer.bos_piece),
        eos: control(trainer.eos_piece),
        unk: of_kind(PieceKind::Unknown).next().map(String::from),
        pad: control(trainer.pad_piece),
        ..Roles::default()
    };
    let normalizer = SentencePieceNormalizer {
        name: rules.name,
        charsmap: rules.precompiled_charsmap,
        add_dummy_prefix: rules.add_dummy_prefix,
        remove_extra_whitespaces: rules.remove_extra_whitespaces,
        escape_whitespaces: rules.escape_whitespaces,
        ..SentencePieceNormalizer::default()
    };
    let mut decoders = vec![Decoder::SentencePiece { unknown_surface: trainer.unk_surface }];
    decoders.extend(denormalizer.map(|rules| Decoder::Denormalize(rules.precompiled_charsmap)));
    Ok(Spec { decoders: Some(decoders), ..sentencepiece_spec(vocab, model, normalizer, roles) })
}

/// The tokenizer of a `.model` file with these parts.
///
/// Its control and unknown pieces are special tokens, which text spells only if a call allows it.
/// The normaliser's `protected` and `whitespace_as_suffix` are taken from the model.
pub fn sentencepiece_spec(
    vocab: Vocab,
    model: SentencePiece,
    mut normalizer: SentencePieceNormalizer,
    roles: Roles,
) -> Spec {
    let user_defined = pieces_of(&vocab, &model, PieceKind::UserDefined);
    normalizer.protected = user_defined.map(|(_, piece)| piece.into()).collect();
    normalizer.whitespace_as_suffix = model.whitespace_as_suffix;
    let markers = vocab.iter().zip(&model.kinds);
    let markers =
        markers.filter(|(_, kind)| matches!(kind, PieceKind::Control | PieceKind::Unknown));
    let mut spec = Spec {
        added_tokens: markers.map(|((id, piece), _)| special(piece, id)).collect(),
        normalizers: vec![Normalizer::SentencePiece(normalizer)],
        decoders: Some(vec![Decoder::SentencePiece {
            unknown_surface: proto::Trainer::default().unk_surface,
        }]),
        ..Spec::new(vocab, Model::SentencePiece(model))
    };
    (spec.settings.roles, spec.settings.split_special_tokens) = (roles, true);
    spec
}

fn numbered<T>(table: &[T], number: i32) -> Option<&T> {
    table.get((number as usize).wrapping_sub(1))
}

/// The type of piece that has this number in a file.
pub fn kind(number: i32) -> Result<PieceKind> {
    let kind = numbered(&KINDS, number).copied();
    kind.ok_or_else(|| error!(InvalidFile, "a piece has the unknown type {number}"))
}

/// The inverse of [`kind`].
pub fn kind_number(kind: PieceKind) -> i32 {
    (1..).zip(KINDS).find(|&(_, known)| known == kind).map_or(1, |(number, _)| number)
}

/// Refuses the models that sentencepiece does.
pub fn check(vocab: &Vocab, model: &SentencePiece) -> Result<()> {
    if let Some((id, _)) = vocab.iter().find(|(_, piece)| piece.is_empty()) {
        bail!(InvalidFile, "the piece with the id {id} is empty");
    }
    if model.scores.iter().any(|score| !score.is_finite()) {
        bail!(InvalidFile, "a piece has a score that is not finite");
    }
    if pieces_of(vocab, model, PieceKind::Unknown).count() != 1 {
        bail!(InvalidFile, "a SentencePiece model must have exactly one unknown piece");
    }
    let mut found = [false; 256];
    for (_, piece) in pieces_of(vocab, model, PieceKind::Byte) {
        match byte_of_token(piece) {
            Some(byte) => found[usize::from(byte)] = true,
            None => {
                bail!(InvalidFile, "the byte piece {} must be spelled as <0x0A> is", Quoted(piece))
            }
        }
    }
    if found.contains(&!model.byte_fallback) {
        bail!(
            InvalidFile,
            "a model must have all 256 byte pieces with byte_fallback, and none without"
        );
    }
    Ok(())
}

/// Writes a `.model` file that Python's sentencepiece opens. Tokens added since are not in it.
pub fn to_sentencepiece(spec: &Spec) -> Result<Vec<u8>> {
    let (Model::SentencePiece(model), [Normalizer::SentencePiece(rules)]) =
        (&spec.model, &spec.normalizers[..])
    else {
        bail!(
            Unsupported,
            "only a SentencePiece model can be saved as a .model: use tokenizer.json"
        );
    };
    let mut trainer = proto::Trainer {
        model_type: (1..)
            .zip(ALGORITHMS)
            .find(|(_, named)| named.1 == model.algorithm)
            .map_or(1, |found| found.0),
        vocab_size: spec.vocab.len() as i32,
        treat_whitespace_as_suffix: model.whitespace_as_suffix,
        byte_fallback: model.byte_fallback,
        ..proto::Trainer::default()
    };
    let roles = &spec.settings.roles;
    let unknown = pieces_of(&spec.vocab, model, PieceKind::Unknown).next().map(|(_, piece)| piece);
    for (role, piece, id) in [
        (unknown, &mut trainer.unk_piece, &mut trainer.unk_id),
        (roles.bos.as_deref(), &mut trainer.bos_piece, &mut trainer.bos_id),
        (roles.eos.as_deref(), &mut trainer.eos_piece, &mut trainer.eos_id),
        (roles.pad.as_deref(), &mut trainer.pad_piece, &mut trainer.pad_id),
    ] {
        *id = role.and_then(|role| spec.vocab.find(role)).map_or(-1, |id| id as i32);
        *piece = role.unwrap_or(piece).into();
    }
    if let Some([Decoder::SentencePiece { unknown_surface }, ..]) = spec.decoders.as_deref() {
        trainer.unk_surface = unknown_surface.clone();
    }
    let denormalizer = match spec.decoders.as_deref() {
        Some([_, Decoder::Denormalize(charsmap)]) => Some(proto::Normalizer {
            name: "user_defined".into(),
            precompiled_charsmap: charsmap.clone(),
            add_dummy_prefix: false,
            remove_extra_whitespaces: false,
            escape_whitespaces: false,
        }),
        _ => None,
    };
    let pieces = spec.vocab.iter().zip(&model.scores).zip(&model.kinds);
    let pieces = pieces.map(|(((_, text), &score), &kind)| proto::Piece {
        text: text.into(),
        score,
        kind: kind_number(kind),
    });
    let normalizer = Some(proto::Normalizer {
        name: rules.name.clone(),
        precompiled_charsmap: rules.charsmap.clone(),
        add_dummy_prefix: rules.add_dummy_prefix,
        remove_extra_whitespaces: rules.remove_extra_whitespaces,
        escape_whitespaces: rules.escape_whitespaces,
    });
    Ok(proto::Model { pieces: pieces.collect(), trainer, normalizer, denormalizer }.encode_to_vec())
}

/// SentencePiece's `.vocab`, for people to read: a token, a tab and its score on each line.
pub fn to_vocab_tsv(spec: &Spec) -> String {
    let score = |id: u32| match &spec.model {
        Model::SentencePiece(model) => model.scores.get(id as usize).copied().map(f64::from),
        Model::Unigram(model) => model.scores.get(id as usize).copied(),
        _ => None,
    };
    let rounded = |id| libm::round(score(id).unwrap_or(0.0) * 1e5) / 1e5;
    spec.vocab.iter().map(|(id, token)| format!("{token}\t{}\n", rounded(id).to_json())).collect()
}
