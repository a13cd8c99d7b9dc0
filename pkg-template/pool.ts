// `subword/pool`: batches on several cores.

import { checkInteger, checkOptions, checkStrings, checkTexts } from "./check.ts";
import { handleOf } from "./internal.ts";
import { Crew } from "./pool/crew.ts";
import { joinBatches, joinCounts, shard } from "./pool/shards.ts";
import { countCores } from "./pool/thread.ts";
import { BATCH_OPTIONS, ENCODE_OPTIONS } from "./tokenizer/options.ts";
import type { Tokenizer } from "./tokenizer.ts";
import type { Batch, BatchOptions, EncodeOptions } from "./types.ts";
import { engine } from "./wasm.ts";

/** Each worker holds a tokenizer of its own, so a large machine does not get one for every core unasked. */
const MAX_DEFAULT_WORKERS = 8;
const MAX_WORKERS = 256;

export interface PoolOptions {
  /** Default: one for each core, up to 8. */
  workers?: number;
}

/** Workers that each hold a copy of a tokenizer, as it was when the pool was made. */
export interface Pool {
  /** Exactly what the tokenizer's own `encodeBatch` gives. */
  encodeBatch(texts: readonly string[], options?: BatchOptions): Promise<Batch>;
  /** The tokenizer's `count` of each text. */
  countBatch(texts: readonly string[], options?: EncodeOptions): Promise<Uint32Array>;
  /** Stops the workers, and rejects any calls that are under way. An idle pool does not keep Node running. */
  close(): Promise<void>;
}

// Options are copied, since shards are sent one by one. The workers check their values.

async function encodeBatch(crew: Crew, texts: readonly string[], given?: BatchOptions): Promise<Batch> {
  const options = { ...checkOptions(given, BATCH_OPTIONS) };
  const { pairs, sample } = options;
  checkTexts(texts, pairs);
  // What a seed draws for a text depends on the text's place in its batch.
  const isSeeded = typeof sample === "object" && sample?.seed !== undefined;
  const ranges = isSeeded ? [[0, texts.length]] : shard(texts, pairs, crew.size);
  const jobs = ranges.map((range) => ({
    texts: texts.slice(...range),
    options: pairs ? { ...options, pairs: pairs.slice(...range) } : options,
  }));
  return joinBatches(await crew.run("encode", jobs));
}

async function countBatch(crew: Crew, texts: readonly string[], given?: EncodeOptions): Promise<Uint32Array> {
  checkStrings("texts", texts);
  const options = { ...checkOptions(given, ENCODE_OPTIONS) };
  const jobs = shard(texts, undefined, crew.size).map((range) => ({ texts: texts.slice(...range), options }));
  return joinCounts(await crew.run("count", jobs));
}

/** Starts workers that share batches between them. It needs no shared memory, and so no cross-origin isolation. */
export async function createPool(tokenizer: Tokenizer, options?: PoolOptions): Promise<Pool> {
  handleOf(tokenizer);
  const { workers = Math.min(countCores(), MAX_DEFAULT_WORKERS) } = checkOptions(options, ["workers"]);
  checkInteger("workers", workers, 1, MAX_WORKERS);
  const crew = await Crew.start(workers, { module: engine().module, bytes: tokenizer.toBytes() });
  return {
    encodeBatch: (texts, options) => encodeBatch(crew, texts, options),
    countBatch: (texts, options) => countBatch(crew, texts, options),
    close: () => crew.close(),
  };
}
