//! The vocabulary and merges of a saved file.
//!
//! Most BPE tokens are two earlier tokens joined, and their merges come in the order of their ids.
//! Storing those two ids gives both the spelling and the merge, in under four bytes.

use super::bits::{BitReader, BitWriter, malformed};
use crate::{
    Result,
    limits::{MAX_FILE_BYTES, MAX_ID},
    spec::{Merge, Vocab},
};
use alloc::{string::String, vec, vec::Vec};

// Tokens, and then merges, are stored in runs. Two bits give the kind of each run.
const END: u32 = 0;
/// Tokens that are two earlier ones joined, or the merges that those stand for.
const JOINED: u32 = 1;
/// Tokens that are spelled out, or merges that give all three ids.
const LISTED: u32 = 2;
/// Ids that have no token.
const UNUSED: u32 = 3;

/// Each join can double a length, so without a limit a small file could fill the memory.
const MAX_JOINED_BYTES: usize = 255;

/// The step from one listed merge's result to the next, in two bits. This one means any other id.
const JUMP: u32 = 3;

/// For each id, the first merge that spells it from two earlier ids.
pub fn find_joins(vocab: &Vocab, merges: &[Merge]) -> Vec<Option<Merge>> {
    let mut joins = vec![None; vocab.len() as usize];
    for &merge in merges.iter().filter(|merge| merge.left.max(merge.right) < merge.result) {
        if let [Some(left), Some(right), Some(token)] =
            [merge.left, merge.right, merge.result].map(|id| vocab.get(id))
            && token.len() <= MAX_JOINED_BYTES
            && token.strip_prefix(left) == Some(right)
        {
            joins[merge.result as usize].get_or_insert(merge);
        }
    }
    joins
}

/// Writes the runs of `kinds`, and in them each item by its index.
fn write_runs(
    bits: &mut BitWriter,
    kinds: &[u32],
    write_item: &mut dyn FnMut(&mut BitWriter, usize) -> Result<()>,
) -> Result<()> {
    bits.bits(kinds.len() as u32, 32);
    let mut indices = 0..;
    for run in kinds.chunk_by(u32::eq).flat_map(|run| run.chunks(MAX_ID as usize)) {
        bits.bits(run[0], 2);
        bits.number(run.len() as u32)?;
        indices.by_ref().take(run.len()).try_for_each(|index| write_item(bits, index))?;
    }
    bits.bits(END, 2);
    Ok(())
}

/// The kind and length of the next run.
fn read_run(bits: &mut BitReader) -> Result<Option<(u32, u32)>> {
    match bits.bits(2)? {
        END => Ok(None),
        kind => Ok(Some((kind, bits.number()?))),
    }
}

/// The count before some runs, as a capacity: a file cannot ask for much more than its size.
fn read_capacity(bits: &mut BitReader) -> Result<usize> {
    Ok((bits.bits(32)? as usize).min(bits.size()))
}

/// Returns the spellings that are listed, back to back.
pub fn write_vocab(bits: &mut BitWriter, vocab: &Vocab, joins: &[Option<Merge>]) -> Result<String> {
    let kind = |(id, join): (u32, &Option<Merge>)| match (vocab.get(id), join) {
        (None, _) => UNUSED,
        (_, None) => LISTED,
        _ => JOINED,
    };
    let (kinds, mut spellings): (Vec<_>, _) = ((0..).zip(joins).map(kind).collect(), String::new());
    write_runs(bits, &kinds, &mut |bits, id| match (joins[id], vocab.get(id as u32)) {
        (Some(join), _) => bits.number(join.left).and(bits.number(join.right)),
        (_, Some(token)) => {
            spellings.push_str(token);
            bits.number(token.len() as u32)
        }
        _ => Ok(()),
    })?;
    Ok(spellings)
}

/// Returns the vocabulary, and the merge that each joined token stands for.
#[inline(never)]
pub fn read_vocab(bits: &mut BitReader, mut spellings: &str) -> Result<(Vocab, Vec<Merge>)> {
    let count = read_capacity(bits)?;
    let mut vocab = Vocab::with_capacity(count, spellings.len() + bits.size() * 4);
    let (mut joins, mut joined_bytes) = (Vec::with_capacity(count), 0);
    while let Some((kind, length)) = read_run(bits)? {
        for _ in 0..length {
            if kind == JOINED {
                let (left, right) = (bits.number()?, bits.number()?);
                let result = vocab.push_joined(left, right).ok_or_else(malformed)?;
                let length = vocab.get(result).map_or(0, str::len);
                joined_bytes += length;
                if length > MAX_JOINED_BYTES || joined_bytes > MAX_FILE_BYTES {
                    return Err(malformed());
                }
                joins.push(Merge { left, right, result });
            } else if kind == LISTED {
                let token;
                (token, spellings) =
                    spellings.split_at_checked(bits.number()? as usize).ok_or_else(malformed)?;
                vocab.push(token)?;
            } else {
                vocab.push_hole()?;
            }
        }
    }

    Ok((vocab, joins))
}

pub fn write_merges(bits: &mut BitWriter, merges: &[Merge], joins: &[Option<Merge>]) -> Result<()> {
    let mut joins = joins.iter().flatten().peekable();
    let kinds: Vec<_> =
        merges.iter().map(|merge| joins.next_if_eq(&merge).map_or(LISTED, |_| JOINED)).collect();
    write_runs(bits, &kinds, &mut |bits, index| {
        if kinds[index] == JOINED {
            return Ok(());
        }
        let Merge { left, right, result } = merges[index];
        let step = result.wrapping_sub(last_result(&merges[..index])).min(JUMP);
        bits.number(left).and(bits.number(right))?;
        bits.bits(step, 2);
        if step == JUMP { bits.number(result) } else { Ok(()) }
    })
}

#[inline(never)]
pub fn read_merges(bits: &mut BitReader, vocab: &Vocab, joins: &[Merge]) -> Result<Vec<Merge>> {
    let (mut merges, mut used) = (Vec::with_capacity(read_capacity(bits)?), 0);
    while let Some((kind, length)) = read_run(bits)? {
        if kind == JOINED {
            merges.extend(joins.get(used..used + length as usize).ok_or_else(malformed)?);
            used += length as usize;
            continue;
        }
        for _ in 0..length {
            let (left, right) = (bits.number()?, bits.number()?);
            let result = match bits.bits(2)? {
                JUMP => bits.number()?,
                step => last_result(&merges) + step,
            };
            if [left, right, result].iter().any(|&id| vocab.get(id).is_none()) {
                return Err(malformed());
            }
            merges.push(Merge { left, right, result });
        }
    }
    Ok(merges)
}

fn last_result(merges: &[Merge]) -> u32 {
    merges.last().map_or(0, |merge| merge.result)
}
