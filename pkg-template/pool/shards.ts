// Cutting a batch into shards for the workers, and joining their results.

import { TokenizerError } from "../errors.ts";
import type { Batch } from "../types.ts";
import type { Shard } from "./protocol.ts";

/** Several for each worker, so that one slow shard or core does not leave the others idle. */
const SHARDS_PER_WORKER = 8;

/** In characters. Below the least, messages cost more than the work; above the most, workers start late. */
const MIN_SHARD = 1 << 14;
const MAX_SHARD = 1 << 20;

/** What a text costs apart from its length, in characters. */
const TEXT_OVERHEAD = 16;

/** The engine's limit on a padded batch, which no shard reaches by itself. */
const MAX_PADDED_TOKENS = 2 ** 26;

/** Ranges of `texts` that are about equal in work. There is always at least one. */
export function shard(texts: readonly string[], pairs: readonly string[] | undefined, workers: number): number[][] {
  const cost = (i: number) => TEXT_OVERHEAD + texts[i].length + (pairs?.[i].length ?? 0);
  let total = 0;
  for (let i = 0; i < texts.length; i++) total += cost(i);
  const size = Math.min(Math.max(total / (workers * SHARDS_PER_WORKER), MIN_SHARD), MAX_SHARD);
  const ranges = [];
  let [start, filled] = [0, 0];
  for (let i = 0; i < texts.length; i++) {
    if (filled >= size) {
      ranges.push([start, i]);
      [start, filled] = [i, 0];
    }
    filled += cost(i);
  }
  return [...ranges, [start, texts.length]];
}

export function joinCounts(shards: readonly Uint32Array[]): Uint32Array {
  const counts = new Uint32Array(shards.reduce((sum, shard) => sum + shard.length, 0));
  let at = 0;
  for (const shard of shards) {
    counts.set(shard, at);
    at += shard.length;
  }
  return counts;
}

type Column = Uint32Array | Uint8Array | Int32Array | Int8Array;

/** One column of all the `batches`. Where their rows are narrower than `width`, `filler` makes up the difference. */
function joinColumn(batches: readonly Batch[], name: keyof Batch, filler: number, layout: Layout): Column {
  const perToken = name === "offsets" ? 2 : 1;
  const Type = (batches[0][name] as Column).constructor as new (length: number) => Column;
  const joined = new Type(layout.tokens * perToken);
  const wide = (layout.width ?? 0) * perToken;
  let at = 0;
  for (const batch of batches) {
    const column = batch[name] as Column;
    if (!batch.shape || batch.shape[1] === layout.width) {
      joined.set(column, at);
      at += column.length;
      continue;
    }
    const [rows, narrow] = [batch.shape[0], batch.shape[1] * perToken];
    const indent = layout.padsLeft ? wide - narrow : 0;
    if (filler !== 0) joined.fill(filler, at, at + rows * wide);
    for (let row = 0; row < rows; row++, at += wide) {
      joined.set(column.subarray(row * narrow, (row + 1) * narrow), at + indent);
    }
  }
  return joined;
}

interface Layout {
  tokens: number;
  /** That of the widest shard, if they are padded. */
  width: number | undefined;
  padsLeft: boolean;
}

/** The batch that one call would have given for all the shards' texts. */
export function joinBatches(shards: readonly Shard[]): Batch {
  const batches = shards.map(({ batch }) => batch);
  const [{ batch: first, padding }] = shards;
  if (shards.length === 1) return first;
  const rows = batches.reduce((sum, batch) => sum + batch.sampleIndex.length, 0);
  const width = first.shape && batches.reduce((widest, batch) => Math.max(widest, batch.shape?.[1] ?? 0), 0);
  if (rows * (width ?? 0) > MAX_PADDED_TOKENS) {
    const problem = `${rows} padded rows of ${width} tokens pass the limit of ${MAX_PADDED_TOKENS} tokens in a batch`;
    throw new TokenizerError("LIMIT_EXCEEDED", `${problem}; truncate, or encode fewer texts at a time`);
  }

  const [rowStarts, sampleIndex] = [new Uint32Array(rows + 1), new Uint32Array(rows)];
  let [row, firstSample] = [0, 0];
  for (const { batch, samples } of shards) {
    for (let i = 0; i < batch.sampleIndex.length; i++, row++) {
      rowStarts[row + 1] = rowStarts[row] + (width ?? batch.rowStarts[i + 1] - batch.rowStarts[i]);
      sampleIndex[row] = firstSample + batch.sampleIndex[i];
    }
    firstSample += samples;
  }

  const layout = { tokens: rowStarts[rows], width, padsLeft: padding?.side === "left" };
  const fillers = {
    ids: padding?.id ?? 0,
    attentionMask: 0,
    typeIds: padding?.typeId ?? 0,
    specialTokensMask: 1,
    ...(first.offsets && { offsets: 0, wordIds: -1, sequenceIds: -1 }),
  };
  const columns = Object.entries(fillers).map(([name, filler]) => [
    name,
    joinColumn(batches, name as keyof Batch, filler, layout),
  ]);
  return { ...Object.fromEntries(columns), rowStarts, sampleIndex, ...(first.shape && { shape: [rows, width] }) };
}
