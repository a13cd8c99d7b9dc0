//! `model.vocab` and `model.merges`, both ways. They are nearly all of a file, so they are streamed.

use crate::{
    Result,
    error::{bail, error},
    format::{
        added::Lookup,
        json::{Field, Members, Object, Quoted, Reader, Value, Verbatim},
        vocabulary::{MergeBuilder, read_map},
        within::Within,
    },
    spec::{AddedToken, Merge, Model, PieceKind, Spec, Vocab},
};
use alloc::vec::Vec;

/// The parts of a model that grow with its vocabulary.
#[derive(Default)]
pub struct Bulk {
    pub vocab: Vocab,
    pub merges: Option<Vec<Merge>>,
    pub scores: Option<Vec<f64>>,
    pub kinds: Vec<PieceKind>,
}

/// Reads the `model` object: its bulk, and a tree of its other fields.
pub fn read<'a>(reader: &mut Reader<'a>) -> Result<(Bulk, Value<'a>)> {
    let (mut bulk, mut fields) = (Bulk::default(), Members::new());
    // Merges need the vocabulary and the prefix, and wait if either comes after them.
    let (mut merges_at, mut has_vocab) = (None, false);
    reader.open(b'{')?;
    while let Some(key) = reader.key()? {
        match &*key {
            "vocab" if has_vocab => return Err(reader.expected("only one model.vocab")),
            "vocab" => {
                read_vocab(reader, &mut bulk).within("model.vocab")?;
                has_vocab = true;
            }
            "merges" if merges_at.is_some() => return Err(reader.expected("only one model.merges")),
            "merges" => {
                merges_at = Some(reader.fork());
                match prefix(&fields).filter(|_| has_vocab) {
                    Some(prefix) => read_merges(reader, prefix, &mut bulk),
                    None => reader.skip_list(),
                }
                .within("model.merges")?;
            }
            _ => fields.push((key, reader.value().within("model")?)),
        }
    }
    if !has_vocab {
        bail!(InvalidFile, "model.vocab is missing");
    }
    if let (Some(mut reader), None) = (merges_at, &bulk.merges) {
        read_merges(&mut reader, prefix(&fields).unwrap_or(""), &mut bulk)
            .within("model.merges")?;
    }
    Ok((bulk, Value::Object(fields)))
}

fn prefix<'a>(fields: &'a Members) -> Option<&'a str> {
    let (_, value) = fields.iter().rfind(|(key, _)| key == "continuing_subword_prefix")?;
    Some(Field::new(value).as_text().unwrap_or(""))
}

#[inline(never)]
fn read_vocab(reader: &mut Reader, bulk: &mut Bulk) -> Result<()> {
    if reader.peek() != Some(b'[') {
        bulk.vocab = read_map(reader)?;
        return Ok(());
    }
    let scores = bulk.scores.insert(Vec::new());
    reader.open(b'[')?;
    while reader.more(b']')? {
        let (token, score) = reader.pair(Reader::float)?;
        bulk.vocab.push(&token)?;
        scores.push(score);
    }
    Ok(())
}

#[inline(never)]
fn read_merges(reader: &mut Reader, prefix: &str, bulk: &mut Bulk) -> Result<()> {
    let mut builder = MergeBuilder::new(&bulk.vocab, prefix);
    reader.open(b'[')?;
    while reader.more(b']')? {
        if reader.peek() == Some(b'"') {
            builder.push_line(&reader.text()?)?;
        } else {
            let (left, right) = reader.pair(Reader::text)?;
            builder.push(&left, &right)?;
        }
    }
    builder.merges.shrink_to_fit();
    bulk.merges = Some(builder.merges);
    Ok(())
}

/// Adds `vocab`, and any `merges`, to `model`. `added` is in the order of its ids. Also gives those
/// of them that the file misplaces.
#[inline(never)]
pub fn write<'a>(
    spec: &Spec,
    added: &[&'a AddedToken],
    model: Object,
) -> Result<(Object, Vec<&'a AddedToken>)> {
    let vocab = &spec.vocab;
    // tokenizers ignores the ids of added tokens, and numbers them on from the count of the
    // model's tokens. Where that would go wrong, the model has to list them too. It cannot list
    // one whose spelling it has already, as a byte-level vocabulary has `é`.
    let outside =
        || added.iter().copied().filter(|token| vocab.get(token.id) != Some(&token.content));
    let mut in_vocab = Lookup::in_vocab(vocab, &spec.added_tokens)?;
    let mut is_taken =
        |token: &AddedToken| in_vocab.entry(&token.content).is_some_and(|known| known.id.is_some());
    let stray =
        outside().zip(vocab.count()..).find(|(token, id)| token.id != *id || is_taken(token));
    let misplaced: Vec<_> = outside().filter(|_| stray.is_some()).collect();
    let is_list = matches!(spec.model, Model::Unigram(_));
    if let Some((token, _)) = stray
        && (is_list || outside().any(|token| vocab.get(token.id).is_some()))
    {
        let (id, token) = (token.id, Quoted(&token.content));
        bail!(
            Unsupported,
            "tokenizer.json cannot give {token} its id, {id}: save it as bytes instead"
        );
    }

    if let Model::Unigram(unigram) = &spec.model {
        let pieces = vocab.iter().zip(&unigram.scores);
        let pieces = pieces.map(|((_, token), score)| Verbatim::pair(&token, score));
        return Ok((model.with("vocab", &pieces.collect::<Vec<_>>()), misplaced));
    }
    let mut ids = Object::default();
    vocab.iter().for_each(|(id, token)| ids.add(token, &id));
    misplaced
        .iter()
        .filter(|token| !is_taken(token))
        .for_each(|token| ids.add(&token.content, &token.id));
    let model = model.with("vocab", &ids);

    let Model::Bpe(bpe) = &spec.model else { return Ok((model, misplaced)) };
    let spell =
        |id| vocab.get(id).ok_or_else(|| error!(UnknownId, "a merge has the unused id {id}"));
    let mut merges = Vec::with_capacity(bpe.merges.len());
    for merge in &bpe.merges {
        merges.push(Verbatim::pair(&spell(merge.left)?, &spell(merge.right)?));
    }
    Ok((model.with("merges", &merges), misplaced))
}
