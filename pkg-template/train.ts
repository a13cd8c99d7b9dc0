// `subword/train`: learns a tokenizer from a corpus.

import { fromRefusal, type Refusal, TokenizerError } from "./errors.ts";
import { Tokenizer } from "./index.ts";
import { batches, type Corpus } from "./train/corpus.ts";
import { checkTokenizer, resolveOptions, type TrainOptions, type TrainProgress } from "./train/options.ts";
import { trainer } from "./wasm-train.ts";

export type { Corpus } from "./train/corpus.ts";
export type { ModelKind, TrainOptions, TrainProgress } from "./train/options.ts";

/** How long the training keeps the thread before other tasks get a turn. */
const TURN_MILLISECONDS = 50;

/**
 * Learns a tokenizer from a corpus. The same corpus and options always give the same tokenizer.
 *
 * The corpus is read once, and only the counts of its distinct words are kept.
 */
export async function train(corpus: Corpus, options?: TrainOptions): Promise<Tokenizer> {
  const resolved = resolveOptions(options);
  const { signal } = resolved;
  let abort = () => {};
  // The training looks at the signal itself, but cannot while it waits for a stalled stream.
  const aborted = new Promise<never>((_, reject) => {
    abort = () => reject(abortError(signal));
  });
  signal?.addEventListener("abort", abort);
  try {
    return Tokenizer.from(await Promise.race([learn(corpus, resolved), aborted]));
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Each id that `extended` has gained, with the ids that `base` gives to the same text. The mean of their embeddings is a
 * good start for its own.
 */
export function originalIds(base: Tokenizer, extended: Tokenizer): Map<number, Uint32Array> {
  const saved = [checkTokenizer("base", base).toBytes(), checkTokenizer("extended", extended).toBytes()] as const;
  const fields = guard(() => trainer().originalIds(...saved));
  const origins = new Map<number, Uint32Array>();
  for (let at = 0; at < fields.length; at += 2 + fields[at + 1]) {
    origins.set(fields[at], fields.slice(at + 2, at + 2 + fields[at + 1]));
  }
  return origins;
}

async function learn(corpus: Corpus, options: TrainOptions): Promise<Uint8Array> {
  const checkpoint = checkpoints(options);
  const base = (options.like ?? options.extend)?.toBytes();
  const run = guard(() => new (trainer().Run)(options, base));
  try {
    await checkpoint("reading", 0);
    for await (const [texts, fraction] of batches(corpus)) {
      guard(() => run.feed(texts));
      await checkpoint("reading", fraction);
    }
    for (;;) {
      const saved = guard(() => run.step());
      if (saved) {
        await checkpoint(undefined, 1);
        return saved;
      }
      await checkpoint(run.phase() as TrainProgress["phase"], run.fraction());
    }
  } finally {
    try {
      run.free();
    } catch {
      // A trap leaves it borrowed, and is the error that the caller must see.
    }
  }
}

/** Makes the function that is awaited between steps: it reports progress, shares the thread and heeds the signal. */
function checkpoints({ onProgress, signal }: TrainOptions) {
  let latest: TrainProgress["phase"] | undefined;
  let turnStart = performance.now();
  return async (phase: TrainProgress["phase"] | undefined, fraction: number | undefined) => {
    // Never before reading has begun: a readline interface drops the lines that nobody is waiting for.
    const isTurnOver = latest !== undefined && performance.now() - turnStart > TURN_MILLISECONDS;
    if (isTurnOver) {
      await new Promise((resume) => setTimeout(resume));
      turnStart = performance.now();
    }
    if (latest && latest !== phase && !signal?.aborted) onProgress?.({ phase: latest, fraction: 1 });
    if (phase && (isTurnOver || latest !== phase) && !signal?.aborted) onProgress?.({ phase, fraction });
    if (signal?.aborted) throw abortError(signal);
    latest = phase;
  };
}

function abortError(signal: AbortSignal | undefined): TokenizerError {
  return new TokenizerError("ABORTED", "the training was aborted", { cause: signal?.reason });
}

/** Calls the trainer, which throws its refusals as arrays. */
function guard<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (Array.isArray(thrown)) throw fromRefusal(thrown as Refusal);
    // Wasm has no way to report a failed allocation but to trap.
    if (!(thrown instanceof WebAssembly.RuntimeError)) throw thrown;
    throw new TokenizerError("LIMIT_EXCEEDED", "the training ran out of memory; use less text", { cause: thrown });
  }
}
