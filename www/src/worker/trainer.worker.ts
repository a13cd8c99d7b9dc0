// Training has a worker of its own, so that the other views stay live and cancelling is immediate.

import { expose } from "comlink";
import { Tokenizer } from "subword";
import { train } from "subword/train";
import type { TrainSettings } from "../schema.ts";
import { advising } from "./advice.ts";
import { exportsOf, save } from "./files.ts";
import { labelsOf } from "./labels.ts";

const PREVIEW_TOKENS = 120;
const SAMPLE_BYTES = 4000;

export interface Trained {
  vocabSize: number;
  /** How many of the tokens this run added. */
  learnt: number;
  seconds: number;
  /** The ids and labels of tokens from all over those, the last learnt first. */
  preview: [number, string][];
  /** The start of the corpus. */
  sample: string;
  /** The names of the files that it can be downloaded as. */
  downloads: string[];
  saved: string;
}

async function run(
  corpus: File[],
  { model, vocabSize: size, newTokens }: TrainSettings,
  extended: Blob | undefined,
  onProgress: (phase: string, fraction?: number) => void,
): Promise<Trained> {
  const began = performance.now();
  const base = extended && Tokenizer.from(await extended.arrayBuffer());
  const tokenizer = await train(linesOf(corpus), {
    ...(base ? { extend: base, vocabSize: base.vocabSize + newTokens } : { model, vocabSize: size }),
    onProgress: ({ phase, fraction }) => onProgress(phase, fraction),
  });
  const seconds = (performance.now() - began) / 1000;
  const { vocabSize } = tokenizer;
  const learnt = vocabSize - (base?.vocabSize ?? 0);
  const spread = Array.from(
    { length: learnt && PREVIEW_TOKENS },
    (_, step) => vocabSize - 1 - Math.floor((step * learnt) / PREVIEW_TOKENS),
  );
  const head = await new Blob(corpus).slice(0, SAMPLE_BYTES).arrayBuffer();
  return {
    vocabSize,
    learnt,
    seconds,
    preview: [...labelsOf(tokenizer, spread)],
    // As a stream, a character that the slice cuts is held back.
    sample: new TextDecoder().decode(head, { stream: true }),
    downloads: exportsOf(tokenizer),
    saved: await save(tokenizer),
  };
}

/** Streams the corpus in runs of whole lines, so that no word is cut in two. */
async function* linesOf(corpus: File[]): AsyncGenerator<string> {
  for (const file of corpus) {
    let unfinished = "";
    for await (const chunk of textOf(file)) {
      const end = chunk.lastIndexOf("\n") + 1;
      if (end > 0) yield unfinished + chunk.slice(0, end);
      unfinished = (end > 0 ? "" : unfinished) + chunk.slice(end);
    }
    yield unfinished;
  }
}

async function* textOf(file: File): AsyncGenerator<string> {
  const refusal = `${file.name} is not UTF-8 text. If it is text in UTF-16 or another encoding, save it as UTF-8.`;
  try {
    for await (const chunk of file.stream().pipeThrough(new TextDecoderStream("utf-8", { fatal: true }))) {
      // UTF-16 with no byte order mark can be valid UTF-8, but is full of these.
      if (chunk.includes("\0")) throw new Error(refusal);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof TypeError ? new Error(refusal) : error;
  }
}

const trainer = advising(run);

export type Trainer = typeof trainer;

expose(trainer);
