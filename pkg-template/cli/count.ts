import { command } from "./command.ts";
import { fileError, readText } from "./input.ts";
import { DEFAULT_MODEL, OPTIONAL_MODEL_FLAG, openModel } from "./model.ts";
import { print } from "./output.ts";
import { report } from "./terminal.ts";

export const count = command({
  summary: "Count the tokens in files",
  usage: "[OPTION…] [FILE…]",
  details: "Prints a row for each file, and a total if there are several. With no file, reads standard input.",
  flags: {
    model: OPTIONAL_MODEL_FLAG,
    json: { type: "boolean", help: "print { model, files: [{ file, tokens }], total }" },
    add_special_tokens: { type: "boolean", help: "count the template's tokens, such as [CLS] (true)" },
  },

  async run({ model = DEFAULT_MODEL, json, add_special_tokens: addSpecialTokens = true }, operands) {
    const { tokenizer } = await openModel(model);
    const countFile = async (file: string) => {
      const text = await readText(file);
      try {
        return tokenizer.count(text, { addSpecialTokens });
      } catch (error) {
        throw fileError(file, error);
      }
    };
    const files: { file: string; tokens: number }[] = [];
    for (const file of operands.length > 0 ? operands : ["-"]) {
      try {
        files.push({ file, tokens: await countFile(file) });
      } catch (error) {
        // As with wc, one bad file does not stop the others.
        report((error as Error).message);
        process.exitCode = 1;
      }
    }
    const total = files.reduce((sum, { tokens }) => sum + tokens, 0);
    if (json) return print(`${JSON.stringify({ model, files, total })}\n`);

    const rows = operands.length > 1 ? [...files, { file: "total", tokens: total }] : files;
    const label = (file: string) => (operands.length > 0 ? ` ${file.replaceAll("\n", "\\n")}` : "");
    const width = String(total).length;
    await print(rows.map(({ file, tokens }) => `${String(tokens).padStart(width)}${label(file)}\n`).join(""));
  },
});
