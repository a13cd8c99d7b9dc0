import { statSync } from "node:fs";
import type { Tokenizer } from "../index.ts";
import { expandHome } from "../pretrained/node.ts";
import { isSentencePiece, type TrainOptions } from "../train/options.ts";
import { command, UsageError } from "./command.ts";
import { serialize } from "./convert.ts";
import { fileError, type Lines, readLines } from "./input.ts";
import { checkOutput, withOutput } from "./output.ts";
import { report, withProgress } from "./terminal.ts";
import { optionsOf, splitList, TRAIN_FLAGS } from "./train-flags.ts";

export const train = command({
  summary: "Learn a vocabulary from text",
  usage: "--input=FILES --model_prefix=PATH [OPTION…]",
  details: `Takes the flags of spm_train, and a sentence on each line. The file - is standard input.
Writes PATH.model and PATH.vocab, or for byte-bpe and wordpiece PATH.json.`,
  flags: TRAIN_FLAGS,

  async run(flags, operands) {
    const files = [...splitList(flags.input).map(expandHome), ...operands];
    if (files.length === 0) throw new UsageError("--input is needed; for standard input, give --input=-");
    if (!flags.model_prefix) throw new UsageError("--model_prefix is needed");
    const options = await optionsOf(flags);
    const formats = isSentencePiece(options.model ?? "") ? ["model", "vocab"] : ["json"];
    const paths = formats.map((format) => `${flags.model_prefix}.${format}`);
    const { normalization_rule_tsv, user_defined_symbols_file, control_symbols_file } = flags;
    const inputs = [...files, normalization_rule_tsv, user_defined_symbols_file, control_symbols_file].flatMap(
      (file) => file ?? [],
    );
    for (const path of paths) checkOutput(path, inputs);

    // The file is opened first, so that a bad path is found before the work and not after it.
    await withOutput(paths[0], inputs, async (write) => {
      const tokenizer = await learn(files, options);
      if (tokenizer.vocabSize !== options.vocabSize) {
        const shortfall = `the corpus yields only ${tokenizer.vocabSize} of the ${options.vocabSize} tokens`;
        if (flags.hard_vocab_limit) throw new Error(`${shortfall}; lower --vocab_size, or add text`);
        report(shortfall);
      }
      await write(serialize(tokenizer, formats[0]));
      if (formats[1]) await withOutput(paths[1], inputs, (write) => write(serialize(tokenizer, formats[1])));
    });
    report(`wrote ${paths.join(" and ")}`);
  },
});

async function learn(files: string[], options: TrainOptions): Promise<Tokenizer> {
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0);
  let read = 0;
  const batches = readLines(files, (bytes) => {
    read += bytes;
  });
  // Only this command pays for loading the trainer.
  const { train } = await import("../train.ts");
  return withProgress((draw) =>
    train(options.model === "byte-bpe" ? passages(batches) : sentences(batches), {
      ...options,
      onProgress({ phase, fraction }) {
        if (phase !== "reading") draw(phase, fraction);
        else if (total > 0) draw(phase, read / total);
        else draw(`${phase} ${(read / 1e6).toFixed(1)} MB`);
      },
    }),
  );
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

/** Byte-level BPE learns line breaks and indentation too. Each passage ends where a word does. */
async function* passages(batches: AsyncIterable<Lines>): AsyncGenerator<string> {
  let spaces = "";
  for await (const { lines } of batches) {
    const text = `${spaces}${lines.join("\n")}\n`;
    const passage = text.trimEnd() || text;
    spaces = text.slice(passage.length);
    yield passage;
  }
  yield spaces;
}
