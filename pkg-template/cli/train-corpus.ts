// Feeds text files to the trainer.

import { statSync } from "node:fs";
import type { Tokenizer } from "../index.ts";
import type { TrainOptions } from "../train/options.ts";
import { fileError, type Lines, readLines } from "./input.ts";
import { report, withProgress } from "./terminal.ts";

/** How to train. `watch` sees each passage on its way to a model that learns from line breaks. */
export interface Run {
  files: string[];
  options: TrainOptions;
  mustFill: boolean | undefined;
  watch?: (passage: string) => void;
}

export async function learn({ files, options, mustFill, watch }: Run): Promise<Tokenizer> {
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0);
  let read = 0;
  const batches = readLines(files, (bytes) => {
    read += bytes;
  });
  // Only this command pays for loading the trainer.
  const { train } = await import("../train.ts");
  const takesLines = options.model !== undefined && options.model !== "byte-bpe";
  const tokenizer = await withProgress((draw) =>
    train(takesLines ? sentences(batches) : passages(batches, watch), {
      ...options,
      onProgress({ phase, fraction }) {
        if (phase !== "reading") draw(phase, fraction);
        else if (total > 0) draw(phase, read / total);
        else draw(`${phase} ${(read / 1e6).toFixed(1)} MB`);
      },
    }),
  );
  if (tokenizer.vocabSize !== options.vocabSize) {
    const shortfall = `the corpus yields only ${tokenizer.vocabSize} of the ${options.vocabSize} tokens`;
    if (mustFill) throw new Error(`${shortfall}; lower --vocab_size, or add text`);
    report(shortfall);
  }
  return tokenizer;
}

/** NaN for a stream, whose size is not known. */
function sizeOf(file: string): number {
  try {
    const stats = file === "-" ? undefined : statSync(file);
    return stats?.isFile() ? stats.size : Number.NaN;
  } catch (error) {
    throw fileError(file, error);
  }
}

async function* sentences(batches: AsyncIterable<Lines>): AsyncGenerator<string> {
  for await (const { lines } of batches) for (const line of lines) yield line;
}

/** These keep line breaks and indentation. Each passage ends where a word does. */
async function* passages(batches: AsyncIterable<Lines>, watch: Run["watch"]): AsyncGenerator<string> {
  let spaces = "";
  for await (const { lines } of batches) {
    const text = `${spaces}${lines.join("\n")}\n`;
    const passage = text.trimEnd() || text;
    spaces = text.slice(passage.length);
    watch?.(passage);
    yield passage;
  }
  yield spaces;
}
