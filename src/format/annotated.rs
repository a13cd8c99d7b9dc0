//! A tokenizer.json with a note of what the format cannot say, so that it reopens as it was.
//!
//! The note is `model.subword`: tokenizers refuses an unknown field at the top, and ignores one there.

use super::{
    added::{self, Lookup},
    json::{Field, Object, Reader, ToJson, Value},
    saved, sentencepiece,
    settings::{read_own_settings, write_own_settings},
    tokenizer_json::{self, Dialect},
    vocabulary::{VocabBuilder, check_id},
    within::Within,
};
use crate::{
    Result,
    spec::{AddedToken, Model, Settings, Spec},
};
use adler2::{Adler32, adler32_slice};
use alloc::{string::String, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD as BASE64};

const NOTE: &str = "subword";

/// Reads any tokenizer.json, and says whether it has a note.
pub fn read(file: &[u8]) -> Result<(Spec, bool)> {
    let (bulk, tree) = tokenizer_json::parse(file)?;
    let file = Field::new(&tree);
    let mut spec = tokenizer_json::assemble(&file, bulk, Dialect::Tokenizers)?;
    let model = file.get("model");
    let note = model.get(NOTE);
    if note.is_object() {
        restore_ids(&note.get("ids"), &mut spec)?;
        read_own_settings(&note.get("config"), &mut spec.settings)?;
        if let Model::Unigram(model) = &mut spec.model
            && note.get("f32_scores").flag_or(false)?
        {
            model.scores.iter_mut().for_each(|score| *score = rounded(*score));
        }
        // Whoever has edited the converted model means the edit to count.
        if let Some(original) = note.get("sentencepiece").as_text()
            && note.get("checksum").integer()? == checksum(&tree, &spec)
        {
            let bytes = BASE64.decode(original).map_err(|_| note.expected("whole"))?;
            let Spec { vocab, model, normalizers, pre_tokenizers, decoders, .. } =
                saved::read(&bytes).within("model.subword")?;
            spec = Spec { vocab, model, normalizers, pre_tokenizers, decoders, ..spec };
        }
    }
    Ok((spec, note.is_object()))
}

fn rounded(score: f64) -> f64 {
    f64::from(score as f32)
}

/// Gives the added tokens in `ids` those ids, and takes them out of the model's vocabulary.
fn restore_ids(ids: &Field, spec: &mut Spec) -> Result<()> {
    let mut noted = Vec::new();
    for (content, id) in ids.members()? {
        noted.push(added::special(content, check_id(content, id.integer()?)?));
    }
    if noted.is_empty() {
        return Ok(());
    }
    let (mut lookup, mut aliases) = (Lookup::new(spec, &noted)?, Vec::new());
    for token in &noted {
        match lookup.entry(&token.content).and_then(|known| known.place) {
            Some(place) => spec.added_tokens[place].id = token.id,
            None => aliases.push(token.clone()),
        }
    }
    let mut vocab = VocabBuilder::default();
    let mut outside = added::in_id_order(&noted)?.into_iter().peekable();
    for (id, token) in spec.vocab.iter() {
        while outside.next_if(|noted| noted.id < id).is_some() {}
        if outside.peek().is_none_or(|noted| noted.content != token || noted.id != id) {
            vocab.insert(token, id)?;
        }
    }
    spec.vocab = vocab.finish()?;
    // A noted token that the list has lost is a second spelling only if its id is still in use.
    let listed = added::in_id_order(&spec.added_tokens)?;
    aliases.retain(|alias| listed.binary_search_by_key(&alias.id, |token| token.id).is_ok());
    spec.added_tokens.append(&mut aliases);
    Ok(())
}

/// Of the stages and the model that stand in for SentencePiece's own.
fn checksum(file: &Value, spec: &Spec) -> u32 {
    let mut sum = Adler32::new();
    sum.write_slice(&digest(file, &["normalizer", "pre_tokenizer", "decoder"]).to_le_bytes());
    spec.vocab.iter().for_each(|(_, token)| sum.write_slice(token.as_bytes()));
    let mut add = |number: u32| sum.write_slice(&number.to_le_bytes());
    match &spec.model {
        Model::Bpe(bpe) => bpe.merges.iter().for_each(|merge| add(merge.left)),
        Model::Unigram(model) => model.scores.iter().for_each(|&s| add((s as f32).to_bits())),
        _ => {}
    }
    sum.checksum()
}

/// A checksum of `value` that the order of keys does not change, as tools sort them. Of an object,
/// only `keys` count, unless there are none.
fn digest(value: &Value, keys: &[&str]) -> u32 {
    let with_name = |name: &str, value| {
        adler32_slice(&[name.as_bytes(), &digest(value, &[]).to_le_bytes()].concat())
    };
    match value {
        Value::Object(members) => {
            let members =
                members.iter().filter(|(key, _)| keys.is_empty() || keys.contains(&&**key));
            members.fold(0, |sum, (key, value)| sum ^ with_name(key, value))
        }
        Value::List(items) => items.iter().fold(0, |sum, item| with_name(&sum.to_json(), item)),
        other => adler32_slice(other.to_json().as_bytes()),
    }
}

/// Writes a tokenizer.json that Python's tokenizers opens with the same ids, and that
/// [`read`](crate::format::read) opens with the same behaviour.
///
/// For Python, a SentencePiece model is converted to the nearest pipeline that it can express.
pub fn to_json(spec: &Spec) -> Result<String> {
    write(spec, &spec.settings)
}

/// [`to_json`], with these settings in the note.
pub fn write(spec: &Spec, settings: &Settings) -> Result<String> {
    let converted = sentencepiece::convert(spec)?;
    let plain = converted.as_ref().unwrap_or(spec);
    let written = tokenizer_json::write(plain)?;

    let mut note = Object::default().with("config", &write_own_settings(settings));
    let mut ids = Object::default();
    for token in written.misplaced.into_iter().chain(aliases(spec)) {
        ids.add(&token.content, &token.id);
    }
    note.add("ids", &ids);
    // No digits make tokenizers' parser give some of these, and the last bit decides ties.
    if matches!(&spec.model, Model::Unigram(model) if model.scores.iter().all(|&it| it == rounded(it)))
    {
        note.add("f32_scores", &true);
    }
    if converted.is_some() {
        let stages = written.stages.to_json();
        let sum = checksum(&Reader::parse_object(stages.as_bytes())?, plain);
        let original =
            Spec { added_tokens: Vec::new(), settings: Settings::default(), ..spec.clone() };
        note.add("checksum", &sum);
        note.add("sentencepiece", &BASE64.encode(saved::to_bytes(&original)?));
    }
    Ok(written.stages.with("model", &written.model.with(NOTE, &note)).to_json())
}

/// The added tokens that have the id of an earlier one.
fn aliases(spec: &Spec) -> impl Iterator<Item = &AddedToken> {
    let mut is_taken = alloc::vec![false; spec.vocab_size() as usize];
    let tokens = spec.added_tokens.iter();
    tokens.filter(move |token| core::mem::replace(&mut is_taken[token.id as usize], true))
}
