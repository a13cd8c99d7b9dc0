// Joining the workers' results into what one call would have given.

import { call, engine, memory } from "../bridge.ts";
import { Column } from "../generated/engine.js";
import { readBatch } from "../tokenizer/batch.ts";
import type { Batch } from "../types.ts";
import type { Rows, Shard } from "./protocol.ts";

/** The number of texts that end in a shard. */
const textsEnded = (shard: Shard) => ("part" in shard ? Number(shard.part.isLast) : shard.texts.length);

export function joinCounts(shards: readonly Shard[], results: readonly Uint32Array[]): Uint32Array {
  const counts = new Uint32Array(shards.reduce((sum, shard) => sum + textsEnded(shard), 0));
  let first = 0;
  results.forEach((result, i) => {
    for (let text = 0; text < result.length; text++) counts[first + text] += result[text];
    first += textsEnded(shards[i]);
  });
  return counts;
}

/** Each field that has a value for each token, and its column in the engine. */
const COLUMNS = {
  ids: Column.Ids,
  attentionMask: Column.AttentionMask,
  typeIds: Column.TypeIds,
  specialTokensMask: Column.SpecialTokensMask,
  offsets: Column.Offsets,
  wordIds: Column.WordIds,
  sequenceIds: Column.SequenceIds,
};
type Field = keyof typeof COLUMNS;
type Values = NonNullable<Batch[Field]>;

export function joinRows(shards: readonly Shard[], results: readonly Rows[]): Batch {
  const batches = results.map(({ batch }) => batch);
  const [{ batch: first, padding }] = results;
  if (batches.length === 1 && !padding) return first;
  const fields = (Object.keys(COLUMNS) as Field[]).filter((field) => field in first);
  const { rowStarts, sampleIndex } = numberRows(shards, batches);

  if (!padding) {
    const joined = fields.map((field) => {
      const Type = first[field]!.constructor as new (length: number) => Values;
      const column = new Type(batches.reduce((sum, batch) => sum + batch[field]!.length, 0));
      copyColumn(batches, field, column.buffer, 0);
      return [field, column];
    });
    return { ...Object.fromEntries(joined), rowStarts, sampleIndex };
  }
  // Padding is the engine's work, so the rows are joined in its memory.
  return call(() => {
    const hasOffsets = "offsets" in first;
    engine().resizeBatch(sampleIndex.length, rowStarts[sampleIndex.length], hasOffsets);
    const { u32 } = memory();
    for (const field of fields) copyColumn(batches, field, u32.buffer, engine().addressOf(COLUMNS[field]));
    u32.set(rowStarts, engine().addressOf(Column.RowStarts) / u32.BYTES_PER_ELEMENT);
    u32.set(sampleIndex, engine().addressOf(Column.SampleIndex) / u32.BYTES_PER_ELEMENT);
    return readBatch(engine().padRows(padding), hasOffsets);
  });
}

/** Copies one field of each of `batches` into `buffer`, back to back from `address`. */
function copyColumn(batches: readonly Batch[], field: Field, buffer: ArrayBufferLike, address: number): void {
  const target = new Uint8Array(buffer, address);
  let at = 0;
  for (const batch of batches) {
    const { buffer, byteOffset, byteLength } = batch[field]!;
    target.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
}

function numberRows(shards: readonly Shard[], batches: readonly Batch[]): Pick<Batch, "rowStarts" | "sampleIndex"> {
  // The row of a part goes on in the next part, unless it is the last.
  const rowsEnded = (i: number) => (textsEnded(shards[i]) > 0 ? batches[i].sampleIndex.length : 0);
  const rows = batches.reduce((sum, _, i) => sum + rowsEnded(i), 0);
  const [rowStarts, sampleIndex] = [new Uint32Array(rows + 1), new Uint32Array(rows)];
  let [row, tokens, texts] = [0, 0, 0];
  batches.forEach((batch, i) => {
    for (let own = 0, ended = rowsEnded(i); own < ended; own++, row++) {
      rowStarts[row + 1] = tokens + batch.rowStarts[own + 1];
      sampleIndex[row] = texts + batch.sampleIndex[own];
    }
    tokens += batch.ids.length;
    texts += textsEnded(shards[i]);
  });
  return { rowStarts, sampleIndex };
}
