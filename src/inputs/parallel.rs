//! Spreads the rows of a batch over rayon's threads.

use super::{batch::Batch, input::Input, options::EncodeOptions, rows};
use crate::{Result, Tokenizer, limits::MAX_BATCH_TOKENS, reserve::TryGrow};
use alloc::{vec, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use rayon::prelude::*;

/// The bytes of text in one thread's turn. Handing over less would cost more than it saves.
const SHARD_BYTES: usize = 32 << 10;

/// The unpadded rows of `inputs`. With `None`, the caller is to make them on its own thread: they
/// are too few, or something is wrong, and it is for that pass to say what comes first.
pub(super) fn rows(
    tokenizer: &Tokenizer,
    inputs: &[Input],
    options: &EncodeOptions,
) -> Option<Batch> {
    let (mut starts, mut filled) = (vec![0], 0);
    for (index, input) in inputs.iter().enumerate() {
        if filled >= SHARD_BYTES {
            starts.push(index);
            filled = 0;
        }
        filled += 1 + input.sequence(0).len() + input.sequence(1).len();
    }
    if starts.len() == 1 {
        return None;
    }
    starts.push(inputs.len());

    let tokens = AtomicUsize::new(0);
    let shards = starts.par_windows(2).map(|range| {
        let mut shard = Batch::default();
        rows::fill(tokenizer, inputs, range[0]..range[1], options, &mut shard).ok()?;
        let len = shard.tokens.ids.len();
        // Windows have a limit for the whole batch, which no shard can see.
        let so_far = tokens.fetch_add(len, Relaxed) + len;
        (!options.overflow || so_far <= MAX_BATCH_TOKENS / 2).then_some(shard)
    });
    let mut shards = shards.collect::<Option<Vec<_>>>()?.into_iter();
    let mut batch = shards.next()?;
    shards.try_for_each(|shard| append(&mut batch, &shard)).ok().map(|()| batch)
}

fn append(batch: &mut Batch, shard: &Batch) -> Result<()> {
    let before = batch.tokens.ids.len() as u32;
    shard.row_starts[1..].iter().try_for_each(|start| batch.row_starts.try_push(before + start))?;
    batch.sample_index.try_extend_from_slice(&shard.sample_index)?;
    batch.tokens.ids.try_extend_from_slice(&shard.tokens.ids)?;
    batch.tokens.spans.try_extend_from_slice(&shard.tokens.spans)?;
    batch.tokens.words.try_extend_from_slice(&shard.tokens.words)?;
    batch.attention_mask.try_extend_from_slice(&shard.attention_mask)?;
    batch.type_ids.try_extend_from_slice(&shard.type_ids)?;
    batch.special_tokens_mask.try_extend_from_slice(&shard.special_tokens_mask)?;
    batch.sequence_ids.try_extend_from_slice(&shard.sequence_ids)
}
