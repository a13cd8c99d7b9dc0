// `subword/pool`: batches and long texts on several cores.

import { checkInteger, checkOptions, checkString, checkTexts } from "./check.ts";
import { handleOf } from "./internal.ts";
import { Crew } from "./pool/crew.ts";
import { joinCounts, joinRows } from "./pool/join.ts";
import { shard } from "./pool/shards.ts";
import { countCores } from "./pool/thread.ts";
import type { AnyBatchOptions, Texts } from "./tokenizer/batch.ts";
import { BATCH_OPTIONS, ENCODE_OPTIONS } from "./tokenizer/options.ts";
import { joinIds } from "./tokenizer/stream.ts";
import type { Tokenizer } from "./tokenizer.ts";
import type { Batch, BatchOptions, EncodeOptions, Words, WordsBatchOptions, WordsOptions } from "./types.ts";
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
  /** Exactly what the tokenizer's own `encode` gives. The workers share a long text. */
  encode(text: string, options?: EncodeOptions): Promise<Uint32Array>;
  /** Exactly what the tokenizer's own `count` gives. The workers share a long text. */
  count(text: string, options?: EncodeOptions): Promise<number>;
  /** Exactly what the tokenizer's own `encodeBatch` gives. */
  encodeBatch(texts: readonly string[], options?: BatchOptions): Promise<Batch>;
  encodeBatch(texts: readonly Words[], options: WordsBatchOptions): Promise<Batch>;
  /** The tokenizer's `count` of each text. */
  countBatch(texts: readonly string[], options?: EncodeOptions): Promise<Uint32Array>;
  countBatch(texts: readonly Words[], options: WordsOptions): Promise<Uint32Array>;
  /** Stops the workers, and rejects any calls that are under way. An idle pool does not keep Node running. */
  close(): Promise<void>;
}

// Options are copied, since shards are sent one by one. The workers check their values.

async function encode(crew: Crew, text: string, given?: EncodeOptions): Promise<Uint32Array> {
  const options = { ...checkOptions(given, ENCODE_OPTIONS) };
  const shards = await shard(crew, [checkString("text", text)], options, addsUp(options));
  return joinIds(await crew.run("ids", shards));
}

async function encodeBatch(crew: Crew, texts: Texts, given?: AnyBatchOptions): Promise<Batch> {
  const options = { ...checkOptions(given, BATCH_OPTIONS) } as AnyBatchOptions;
  const { pairs, sample, offsets, isSplitIntoWords } = options;
  checkTexts(texts, pairs, isSplitIntoWords);
  // What a seed draws for a text depends on the text's place in its batch.
  const isSeeded = typeof sample === "object" && sample?.seed !== undefined;
  // Word ids are numbered from the start of a text.
  const shards = isSeeded ? [{ texts, options }] : await shard(crew, texts, options, !pairs && !offsets);
  return joinRows(shards, await crew.run("rows", shards));
}

async function countBatch(crew: Crew, texts: Texts, given?: EncodeOptions | WordsOptions): Promise<Uint32Array> {
  const options = { ...checkOptions(given, ENCODE_OPTIONS) };
  checkTexts(texts, undefined, options.isSplitIntoWords);
  const shards = await shard(crew, texts, options as AnyBatchOptions, addsUp(options));
  return joinCounts(shards, await crew.run("count", shards));
}

/** Whether a call is for a text's own ids, with no pair and no padding, so that those of its parts add up. */
const addsUp = ({ pair, padding }: Partial<EncodeOptions | WordsOptions>) => pair === undefined && !padding;

/** Starts workers that share batches between them. It needs no shared memory, and so no cross-origin isolation. */
export async function createPool(tokenizer: Tokenizer, options?: PoolOptions): Promise<Pool> {
  handleOf(tokenizer);
  const { workers = Math.min(countCores(), MAX_DEFAULT_WORKERS) } = checkOptions(options, ["workers"]);
  checkInteger("workers", workers, 1, MAX_WORKERS);
  const crew = await Crew.start(workers, { module: engine().module, bytes: tokenizer.toBytes() });
  return {
    encode: (text, options) => encode(crew, text, options),
    count: async (text, options) => (await countBatch(crew, [checkString("text", text)], options))[0],
    encodeBatch: (texts: Texts, options?: AnyBatchOptions) => encodeBatch(crew, texts, options),
    countBatch: (texts: Texts, options?: EncodeOptions | WordsOptions) => countBatch(crew, texts, options),
    close: () => crew.close(),
  };
}
