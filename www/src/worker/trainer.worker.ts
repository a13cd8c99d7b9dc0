// Training has a worker of its own, so that the other views stay live and cancelling is immediate.

import { expose } from "comlink";
import { train } from "subword/train";
import type { TrainSettings } from "../state/settings.ts";
import { labelsOf } from "./labels.ts";

const PREVIEW_TOKENS = 120;

export interface Trained {
  vocabSize: number;
  seconds: number;
  /** Tokens from all over the vocabulary, by id: the learnt ones first, and the alphabet last. */
  preview: Map<number, string>;
  /** What `savePretrained` would write. */
  files: File[];
}

async function run(
  corpus: Blob[],
  settings: TrainSettings,
  onProgress: (phase: string, fraction?: number) => void,
): Promise<Trained> {
  const began = performance.now();
  const tokenizer = await train(linesOf(corpus), {
    ...settings,
    onProgress: ({ phase, fraction }) => onProgress(phase, fraction),
  });
  const { vocabSize } = tokenizer;
  const spread = Array.from(
    { length: PREVIEW_TOKENS },
    (_, step) => vocabSize - 1 - Math.floor((step * vocabSize) / PREVIEW_TOKENS),
  );
  return {
    vocabSize,
    seconds: (performance.now() - began) / 1000,
    preview: labelsOf(tokenizer, spread),
    files: Object.entries(tokenizer.toFiles()).map(([name, content]) => new File([content.slice()], name)),
  };
}

/** Streams the corpus in runs of whole lines, so that no word is cut in two. */
async function* linesOf(corpus: Blob[]): AsyncGenerator<string> {
  for (const blob of corpus) {
    let unfinished = "";
    for await (const chunk of blob.stream().pipeThrough(new TextDecoderStream())) {
      const end = chunk.lastIndexOf("\n") + 1;
      if (end > 0) yield unfinished + chunk.slice(0, end);
      unfinished = (end > 0 ? "" : unfinished) + chunk.slice(end);
    }
    yield unfinished;
  }
}

export type Trainer = typeof run;

expose(run);
