import { expandHome } from "../pretrained/node.ts";
import { isSentencePiece } from "../train/options.ts";
import { command, UsageError } from "./command.ts";
import { serialize } from "./convert.ts";
import { checkOutput, withOutput } from "./output.ts";
import { report } from "./terminal.ts";
import { adapt } from "./train-adapt.ts";
import { learn } from "./train-corpus.ts";
import { optionsOf, splitList, TRAIN_FLAGS } from "./train-flags.ts";

export const train = command({
  summary: "Learn a vocabulary from text",
  usage: "--input=FILES --model_prefix=PATH [OPTION…]",
  details: `Takes the flags of spm_train, and a sentence on each line. The file - is standard input.
Writes PATH.model and PATH.vocab, or for byte-bpe and wordpiece PATH.json.
With --like or --extend, it writes the folder PATH.`,
  flags: TRAIN_FLAGS,

  async run(flags, operands) {
    const files = [...splitList(flags.input).map(expandHome), ...operands];
    if (files.length === 0) throw new UsageError("--input is needed; for standard input, give --input=-");
    if (!flags.model_prefix) throw new UsageError("--model_prefix is needed");
    const options = await optionsOf(flags);
    const run = { files, options, mustFill: flags.hard_vocab_limit };
    if (flags.like || flags.extend) return adapt(run, flags, flags.model_prefix);
    const formats = isSentencePiece(options.model ?? "") ? ["model", "vocab"] : ["json"];
    const paths = formats.map((format) => `${flags.model_prefix}.${format}`);
    const { normalization_rule_tsv, user_defined_symbols_file, control_symbols_file } = flags;
    const inputs = [...files, normalization_rule_tsv, user_defined_symbols_file, control_symbols_file].flatMap(
      (file) => file ?? [],
    );
    for (const path of paths) checkOutput(path, inputs);

    // The file is opened first, so that a bad path is found before the work and not after it.
    await withOutput(paths[0], inputs, async (write) => {
      const tokenizer = await learn(run);
      await write(serialize(tokenizer, formats[0]));
      if (formats[1]) await withOutput(paths[1], inputs, (write) => write(serialize(tokenizer, formats[1])));
    });
    report(`wrote ${paths.join(" and ")}`);
  },
});
