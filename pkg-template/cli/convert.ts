import type { Tokenizer } from "../index.ts";
import { command, UsageError } from "./command.ts";
import { MODEL_FLAG, openModel } from "./model.ts";
import { withOutput } from "./output.ts";

/** A tokenizer as one file. */
export function serialize(tokenizer: Tokenizer, format: string): string | Uint8Array {
  if (format === "bytes") return tokenizer.toBytes();
  if (format === "json") return `${JSON.stringify(tokenizer.toJSON())}\n`;
  const file = tokenizer.toFiles()[`tokenizer.${format}`];
  if (!file) throw new Error(`only a SentencePiece model can be written as a .${format} file; use json or bytes`);
  return file;
}

export const convert = command({
  summary: "Write any tokenizer as tokenizer.json, or as subword's own compact bytes",
  usage: "[OPTION…] MODEL [OUTPUT]",
  details:
    "The format follows the output's extension: .json, .model, .vocab, or else bytes. Standard output gets JSON.",
  flags: {
    model: MODEL_FLAG,
    output: { type: "string", short: "o", value: "FILE", help: "write this file, not standard output" },
    format: {
      type: "string",
      choices: ["json", "bytes", "model", "vocab"],
      help: "the format, whatever the extension",
    },
    lowercase: { type: "boolean", help: "whether a vocab.txt is uncased (by default, if its words are)" },
    pattern: { type: "string", value: "REGEX", help: "how a rank file that is not OpenAI's splits text" },
  },

  async run({ model, output, format, ...options }, operands) {
    model ??= operands.shift();
    output ??= operands.shift() ?? "-";
    if (operands.length > 0) throw new UsageError(`"${operands[0]}" is one argument too many`);
    format ??= output === "-" ? "json" : (/\.(json|model|vocab)$/.exec(output.toLowerCase())?.[1] ?? "bytes");
    if (output === "-" && format !== "json" && process.stdout.isTTY) {
      throw new UsageError(`the ${format} format is not for a terminal; name a file with --output`);
    }
    const { tokenizer, paths } = await openModel(model, options);
    const file = serialize(tokenizer, format);
    await withOutput(output, paths, (write) => write(file));
  },
});
