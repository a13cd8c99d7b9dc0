//! The pieces of a model.

use crate::{
    Result,
    format::added::in_id_order,
    spec::{AddedToken, PieceKind, SentencePiece, Vocab},
};

pub fn pieces_of<'a>(
    vocab: &'a Vocab,
    model: &'a SentencePiece,
    kind: PieceKind,
) -> impl Iterator<Item = (u32, &'a str)> {
    vocab.iter().filter(move |&(id, _)| model.kinds.get(id as usize) == Some(&kind))
}

/// The pieces, under the names that added tokens give to some of them.
pub fn respell(pieces: &Vocab, added: &[AddedToken]) -> Result<Vocab> {
    let mut added = in_id_order(added)?.into_iter().peekable();
    let mut vocab = Vocab::default();
    for (id, piece) in pieces.iter() {
        vocab.push(added.next_if(|token| token.id == id).map_or(piece, |token| &token.content))?;
    }
    Ok(vocab)
}
