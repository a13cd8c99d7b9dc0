// Cutting a batch into shards for the workers.

import type { AnyBatchOptions, Texts } from "../tokenizer/batch.ts";
import { type Part, STRETCH } from "../tokenizer/parts.ts";
import type { Words } from "../types.ts";
import type { Crew } from "./crew.ts";
import type { Shard } from "./protocol.ts";

/** Several for each worker, so that one slow shard or core does not leave the others idle. */
const SHARDS_PER_WORKER = 8;

/** In characters. Below the least, messages cost more than the work; above the most, workers start late. */
const MIN_SHARD = 1 << 14;
const MAX_SHARD = 1 << 19;

/** What a text costs apart from its length, in characters. */
const TEXT_OVERHEAD = 16;

function costOf(text: string | Words = ""): number {
  return typeof text === "string" ? TEXT_OVERHEAD + text.length : text.reduce((sum, word) => sum + costOf(word), 0);
}

/** Shards that are about equal in work, in order. There is always one. With `mayCut`, a long text is several. */
export async function shard(crew: Crew, texts: Texts, options: AnyBatchOptions, mayCut: boolean): Promise<Shard[]> {
  const { pairs } = options;
  const cost = (i: number) => costOf(texts[i]) + (pairs ? costOf(pairs[i]) : 0);
  let total = 0;
  for (let i = 0; i < texts.length; i++) total += cost(i);
  const size = Math.ceil(Math.min(Math.max(total / (crew.size * SHARDS_PER_WORKER), MIN_SHARD), MAX_SHARD));

  // All is taken from the caller's arrays before the first wait, during which they could change.
  const shards: (Shard | Promise<Shard[]>)[] = [];
  let [start, filled] = [0, 0];
  const endShard = (end: number) => {
    const own = pairs ? ({ ...options, pairs: pairs.slice(start, end) } as AnyBatchOptions) : options;
    if (end > start || texts.length === 0) shards.push({ texts: texts.slice(start, end), options: own });
    [start, filled] = [end, 0];
  };
  texts.forEach((text, i) => {
    const isShared = mayCut && typeof text === "string" && text.length > 2 * size;
    if (isShared || filled >= size) endShard(i);
    if (isShared) {
      shards.push(share(crew, text, size, options));
      start = i + 1;
    } else {
      filled += cost(i);
    }
  });
  endShard(texts.length);
  return (await Promise.all(shards)).flat();
}

/** The parts of a long text. A worker finds the cuts, since the caller's tokenizer may have changed by now. */
async function share(crew: Crew, text: string, size: number, options: AnyBatchOptions): Promise<Shard[]> {
  const starts = Array.from({ length: Math.floor(text.length / size) - 1 }, (_, i) => (i + 1) * size);
  const stretches = starts.map((start) => text.slice(start, start + STRETCH));
  const [cuts] = await crew.run("cut", [{ stretches, options }]);
  const parts: Part<string>[] = [];
  let [context, start] = [0, 0];
  const endPart = (end: number) =>
    parts.push({ context: text.slice(context, start), text: text.slice(start, end), isLast: end === text.length });
  cuts.forEach((cut, i) => {
    if (!cut) return;
    endPart(starts[i] + cut.at);
    [context, start] = [starts[i] + cut.context, starts[i] + cut.at];
  });
  if (parts.length === 0) return [{ texts: [text], options }];
  endPart(text.length);
  return parts.map((part) => ({ part, options }));
}
