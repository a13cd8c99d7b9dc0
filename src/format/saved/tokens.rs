//! The vocabulary and merges of a saved file.
//!
//! Most BPE tokens are two earlier tokens joined, and their merges come in the order of their ids.
//! Storing those two ids gives both the spelling and the merge, in under four bytes.

use super::bits::{BitReader, BitWriter, malformed};
use crate::{
    Result,
    limits::{MAX_FILE_BYTES, MAX_ID},
    reserve::{Reserve, TryGrow, with_room},
    spec::{Merge, Sizes, Spellings, Vocab},
};
use alloc::{boxed::Box, string::String, vec, vec::Vec};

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

/// Some tokens of the vocabulary, as they are stored.
enum Stored<'a> {
    /// So many pairs of ids follow in the stream.
    Joined(u32),
    Listed(&'a str),
    Unused,
}

/// V8 optimises a function only between calls, so long runs are read in parts.
const PART: u32 = 1024;

/// Reports the tokens in the order of their ids. `found` must read the pairs of joined ones.
fn read_tokens(
    bits: &mut BitReader,
    mut spellings: &str,
    found: &mut dyn FnMut(&mut BitReader, Stored) -> Result<()>,
) -> Result<()> {
    while let Some((kind, mut left)) = read_run(bits)? {
        while left > 0 {
            let count = if kind == JOINED { left.min(PART) } else { 1 };
            let stored = match kind {
                JOINED => Stored::Joined(count),
                LISTED => {
                    let (token, length) = (spellings, bits.number()? as usize);
                    spellings = token.get(length..).ok_or_else(malformed)?;
                    Stored::Listed(&token[..length])
                }
                _ => Stored::Unused,
            };
            found(bits, stored)?;
            left -= count;
        }
    }
    Ok(())
}

/// Returns the vocabulary, and the merge that each joined token stands for.
///
/// It checks that each token can be spelled, but leaves that to the first call that needs it.
#[inline(never)]
pub fn read_vocab(bits: &mut BitReader, spellings: &str) -> Result<(Vocab, Vec<Merge>)> {
    let capacity = read_capacity(bits)?;
    let start = bits.clone();
    let mut survey =
        Survey { joins: with_room(capacity)?, lengths: with_room(capacity)?, ..Survey::default() };
    read_tokens(bits, spellings, &mut |bits, stored| survey.add(bits, stored))?;
    let Survey { sizes, bytes, joins, single_chars, has_empty, .. } = survey;

    let (stream, spellings) = (start.copy_until(bits)?, String::from(spellings));
    let spell = move || {
        let mut spelled = Spellings::with_capacity(sizes.ids as usize, bytes + 16);
        let mut add = |bits: &mut BitReader, stored: Stored| match stored {
            Stored::Joined(count) => spell_joined(bits, count, &mut spelled),
            Stored::Listed(token) => spelled.push(Some(token)),
            Stored::Unused => spelled.push(None),
        };
        read_tokens(&mut stream.reader(), &spellings, &mut add).expect("the survey read the same");
        spelled
    };
    // A single character can only be a joined token if one of its parts is empty.
    let single_chars = if has_empty { spell().single_chars() } else { single_chars };
    Ok((Vocab::deferred(sizes, single_chars, Box::new(spell)), joins))
}

#[inline(never)]
fn spell_joined(bits: &mut BitReader, count: u32, spelled: &mut Spellings) -> Result<()> {
    (0..count).try_for_each(|_| spelled.push_joined(bits.pair()?).ok_or_else(malformed))
}

/// What can be told of the tokens without spelling them.
#[derive(Default)]
struct Survey {
    sizes: Sizes,
    /// Of all the spellings together.
    bytes: usize,
    /// By id, or [`NO_PART`].
    lengths: Vec<u16>,
    joins: Vec<Merge>,
    single_chars: Vec<(u32, char)>,
    has_empty: bool,
}

/// The length noted for an id that no token can be joined from.
const NO_PART: usize = MAX_JOINED_BYTES + 1;

impl Survey {
    fn add(&mut self, bits: &mut BitReader, stored: Stored) -> Result<()> {
        match stored {
            Stored::Joined(count) => self.add_joined(bits, count)?,
            Stored::Listed(token) => {
                self.single_chars.extend(token.parse().map(|c| (self.sizes.ids, c)));
                self.has_empty |= token.is_empty();
                self.bytes += token.len();
                self.sizes.longest = self.sizes.longest.max(token.len());
                self.lengths.try_push(token.len().min(NO_PART) as u16)?;
            }
            Stored::Unused => {
                self.sizes.holes += 1;
                self.lengths.try_push(NO_PART as u16)?;
            }
        }
        self.sizes.ids = self.lengths.len() as u32;
        if self.sizes.ids > MAX_ID + 1 || self.bytes > MAX_FILE_BYTES {
            return Err(malformed());
        }
        Ok(())
    }

    #[inline(never)]
    fn add_joined(&mut self, bits: &mut BitReader, count: u32) -> Result<()> {
        let Self { lengths, joins, .. } = self;
        lengths.make_room(count as usize)?;
        joins.make_room(count as usize)?;
        let (mut bytes, mut longest) = (0, self.sizes.longest);
        for _ in 0..count {
            let [left, right] = bits.pair()?;
            let of = |id: u32| lengths.get(id as usize).map_or(NO_PART, |&length| length.into());
            let length = of(left) + of(right);
            if length > MAX_JOINED_BYTES {
                return Err(malformed());
            }
            (bytes, longest) = (bytes + length, longest.max(length));
            joins.push(Merge { left, right, result: lengths.len() as u32 });
            lengths.push(length as u16);
        }
        (self.bytes, self.sizes.longest) = (self.bytes + bytes, longest);
        Ok(())
    }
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
pub fn read_merges(bits: &mut BitReader, vocab: &Vocab, joins: Vec<Merge>) -> Result<Vec<Merge>> {
    let capacity = read_capacity(bits)?;
    // Most often the merges are just the joins, which then need no copy.
    let mut ahead = bits.clone();
    if read_run(&mut ahead)? == Some((JOINED, joins.len() as u32))
        && read_run(&mut ahead)?.is_none()
    {
        return Ok(joins);
    }
    let (mut merges, mut used) = (with_room(capacity)?, 0);
    while let Some((kind, length)) = read_run(bits)? {
        if kind == JOINED {
            let run = joins.get(used..used + length as usize).ok_or_else(malformed)?;
            merges.try_extend_from_slice(run)?;
            used += run.len();
            continue;
        }
        for _ in 0..length {
            let [left, right] = bits.pair()?;
            let result = match bits.bits(2)? {
                JUMP => bits.number()?,
                step => last_result(&merges) + step,
            };
            if [left, right, result].iter().any(|&id| !vocab.has(id)) {
                return Err(malformed());
            }
            merges.try_push(Merge { left, right, result })?;
        }
    }
    Ok(merges)
}

fn last_result(merges: &[Merge]) -> u32 {
    merges.last().map_or(0, |merge| merge.result)
}
