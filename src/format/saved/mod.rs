//! Our own file: compact, self-contained and stable. docs/formats.md is its specification.
//!
//! It stores the spec and none of the engine's tables, so the engine stays free to change. What is
//! small is the JSON of tokenizer.json; what grows with the vocabulary is packed in bits.

mod bits;
mod tokens;

use super::{
    json::{Field, Reader, ToJson},
    sentencepiece::{kind, kind_number},
    settings::{read_own_settings, write_own_settings},
    tokenizer_json::{self, Dialect, bulk::Bulk},
};
use crate::{
    Result,
    error::bail,
    spec::{Model, Spec},
};
use adler2::adler32_slice;
use alloc::vec::Vec;
use bits::{BitReader, BitWriter, malformed};

/// Its first byte starts no text.
pub const MAGIC: &[u8] = b"\x89SUBWORD";
const VERSION: u32 = 1;

// Two bits after the vocabulary say what else the model has.
const NOTHING: u32 = 0;
const MERGES: u32 = 1;
const SCORES: u32 = 2;
const PIECES: u32 = 3;

/// Writes the whole tokenizer as one file, which [`read`](crate::format::read) opens in any later version.
pub fn to_bytes(spec: &Spec) -> Result<Vec<u8>> {
    let merges = if let Model::Bpe(bpe) = &spec.model { &bpe.merges[..] } else { &[] };
    let joins = tokens::find_joins(&spec.vocab, merges);
    let mut bits = BitWriter::default();
    let spellings = tokens::write_vocab(&mut bits, &spec.vocab, &joins)?;
    match &spec.model {
        Model::Bpe(_) => {
            bits.bits(MERGES, 2);
            tokens::write_merges(&mut bits, merges, &joins)?;
        }
        Model::Unigram(model) => {
            bits.bits(SCORES, 2);
            for score in &model.scores {
                bits.bits(score.to_bits() as u32, 32);
                bits.bits((score.to_bits() >> 32) as u32, 32);
            }
        }
        Model::SentencePiece(model) => {
            bits.bits(PIECES, 2);
            for (score, &kind) in model.scores.iter().zip(&model.kinds) {
                bits.bits(score.to_bits(), 32);
                bits.bits(kind_number(kind) as u32, 3);
            }
        }
        Model::WordPiece(_) | Model::WordLevel { .. } => bits.bits(NOTHING, 2),
    }
    let description =
        tokenizer_json::describe(spec).with("config", &write_own_settings(&spec.settings));

    let mut body = Vec::new();
    for section in [description.to_json().as_bytes(), spellings.as_bytes(), &bits.bytes] {
        body.extend((section.len() as u32).to_le_bytes());
        body.extend(section);
    }
    Ok([MAGIC, &VERSION.to_le_bytes(), &adler32_slice(&body).to_le_bytes(), &body].concat())
}

pub fn read(file: &[u8]) -> Result<Spec> {
    let mut rest = file.strip_prefix(MAGIC).unwrap_or_default();
    if let Some(version) = take_u32(&mut rest).filter(|&version| version != VERSION) {
        bail!(
            Unsupported,
            "this tokenizer was saved in version {version} of the format: update subword"
        );
    }
    if take_u32(&mut rest) != Some(adler32_slice(rest)) {
        bail!(InvalidFile, "this saved tokenizer is damaged or cut short: get the file again");
    }
    let mut section = || {
        let length = take_u32(&mut rest).ok_or_else(malformed)?;
        rest.split_off(..length as usize).ok_or_else(malformed)
    };
    let description = Reader::parse_object(section()?)?;
    let spellings = str::from_utf8(section()?).map_err(|_| malformed())?;
    let bulk = read_bulk(&mut BitReader::new(section()?), spellings)?;

    let description = Field::new(&description);
    let mut spec = tokenizer_json::assemble(&description, bulk, Dialect::Saved)?;
    read_own_settings(&description.get("config"), &mut spec.settings)?;
    Ok(spec)
}

fn take_u32(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?))
}

#[inline(never)]
fn read_bulk(bits: &mut BitReader, spellings: &str) -> Result<Bulk> {
    let (vocab, joins) = tokens::read_vocab(bits, spellings)?;
    let mut bulk = Bulk { vocab, ..Bulk::default() };
    match bits.bits(2)? {
        NOTHING => {}
        MERGES => bulk.merges = Some(tokens::read_merges(bits, &bulk.vocab, joins)?),
        table => {
            let scores = bulk.scores.insert(Vec::new());
            for id in 0..bulk.vocab.len() {
                let low = bits.bits(32)?;
                let score = if table == SCORES {
                    f64::from_bits(u64::from(bits.bits(32)?) << 32 | u64::from(low))
                } else {
                    bulk.kinds.push(kind(bits.bits(3)? as i32)?);
                    f32::from_bits(low).into()
                };
                if !score.is_finite() || bulk.vocab.get(id).is_none() {
                    return Err(malformed());
                }
                scores.push(score);
            }
        }
    }
    Ok(bulk)
}
