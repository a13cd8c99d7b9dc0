//! Mistral's tekken.json: a rank file with its pattern, whose ids come after its special tokens'.

use super::assemble::{Speller, assemble};
use crate::{
    Result,
    error::bail,
    format::{
        added::special,
        json::{Field, Members, Reader, Value},
        vocabulary::VocabBuilder,
        within::Within,
    },
    spec::{AddedToken, Spec, Vocab},
};
use alloc::{format, vec::Vec};

/// The special tokens of files that list none, in the order of their ids.
const FIRST_SPECIAL_TOKENS: &str = "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] \
    [/AVAILABLE_TOOLS] [TOOL_RESULTS] [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] \
    [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]";

/// Published files have 1,000.
const MAX_SPECIAL_TOKENS: u32 = 1 << 16;

#[inline(never)]
pub fn read_tekken(file: &[u8]) -> Result<Spec> {
    let (mut reader, mut fields, mut ranks) = (Reader::new(file), Members::new(), Vocab::default());
    reader.open(b'{')?;
    while let Some(key) = reader.key()? {
        match &*key {
            "vocab" => ranks = read_ranks(&mut reader).within("as a tekken.json, vocab")?,
            _ => fields.push((key, reader.value()?)),
        }
    }
    reader.finish()?;

    let tree = Value::Object(fields);
    let file = Field::new(&tree);
    let config = file.get("config");
    let special = read_special_tokens(&file)?;
    let mut vocab = VocabBuilder::default();
    // The file ranks more tokens than the model uses.
    for (rank, id) in (0..).zip(special.len() as u32..config.get("default_vocab_size").integer()?) {
        match ranks.get(rank) {
            Some(token) => vocab.insert(token, id)?,
            None => {
                bail!(InvalidFile, "vocab lacks the rank {rank}, which default_vocab_size needs")
            }
        }
    }
    assemble(vocab.finish()?, config.get("pattern").text()?, special)
}

#[inline(never)]
fn read_ranks(reader: &mut Reader) -> Result<Vocab> {
    let (mut builder, mut speller) = (VocabBuilder::default(), Speller::default());
    reader.open(b'[')?;
    while reader.more(b']')? {
        let (mut rank, mut base64) = (None, None);
        reader.open(b'{')?;
        while let Some(key) = reader.key()? {
            match &*key {
                "rank" => rank = Some(reader.integer()?),
                "token_bytes" => base64 = Some(reader.text()?),
                _ => drop(reader.value()?),
            }
        }
        let (rank, base64) =
            rank.zip(base64).ok_or_else(|| reader.expected("rank and token_bytes"))?;
        builder.insert(speller.spell(&base64)?, rank)?;
    }
    builder.finish()
}

fn read_special_tokens(file: &Field) -> Result<Vec<AddedToken>> {
    let (listed, config, mut names) = (file.get("special_tokens"), file.get("config"), Vec::new());
    for token in listed.items()? {
        names.push(token.get("token_str").text()?);
    }
    if listed.is_null() {
        names.extend(FIRST_SPECIAL_TOKENS.split(' '));
    }
    let count = config.get("default_num_special_tokens");
    if !(names.len()..=MAX_SPECIAL_TOKENS as usize).contains(&(count.integer()? as usize)) {
        return Err(count.expected("at least the count of special_tokens, and at most 65536"));
    }
    let token = |id| match names.get(id as usize) {
        Some(name) => special(name, id),
        None => special(&format!("<SPECIAL_{id}>"), id),
    };
    Ok((0..count.integer()?).map(token).collect())
}
