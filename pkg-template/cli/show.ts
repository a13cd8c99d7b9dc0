import { existsSync } from "node:fs";
import type { Tokenizer } from "../index.ts";
import { command } from "./command.ts";
import { readText } from "./input.ts";
import { DEFAULT_MODEL, OPTIONAL_MODEL_FLAG, openModel } from "./model.ts";
import { print } from "./output.ts";
import { escapeControls, report } from "./terminal.ts";

/** Pale backgrounds from the 256-colour palette. Black text reads on them in a dark or a light theme. */
const BACKGROUNDS = [153, 223, 157, 218, 229, 183];

export const show = command({
  summary: "Show a text with its tokens in colour",
  usage: "[OPTION…] [FILE… | TEXT…]",
  details: "Arguments are files if they all exist, and otherwise the text. With none, reads standard input.",
  flags: {
    model: OPTIONAL_MODEL_FLAG,
    ids: { type: "boolean", help: "print a row for each token: its id and its spelling" },
    color: { type: "boolean", help: "use colour, not │ between tokens (on a terminal, unless NO_COLOR is set)" },
  },

  async run({ model = DEFAULT_MODEL, ids: asRows, color }, operands) {
    const { tokenizer } = await openModel(model);
    const inColor = color ?? (process.stdout.isTTY && process.stdout.hasColors());
    const files = operands.length > 0 ? operands : ["-"];
    const areFiles = files.every((file) => file === "-" || existsSync(file));
    for (const source of areFiles ? files : [operands.join(" ")]) {
      const text = areFiles ? await readText(source) : source;
      const { ids, offsets } = tokenizer.encodePlus(text, { addSpecialTokens: false });
      const shown = asRows ? rows(tokenizer, ids) : paint(text, offsets, inColor);
      // As bytes, since the colours are meant for the terminal and the text is already escaped.
      await print(Buffer.from(shown === "" || shown.endsWith("\n") ? shown : `${shown}\n`));
      report(`${ids.length} token${ids.length === 1 ? "" : "s"}`);
    }
  },
});

function rows(tokenizer: Tokenizer, ids: Uint32Array): string {
  const spell = (id: number) => escapeControls(tokenizer.idToToken(id) ?? "").replaceAll("\n", "\\n");
  return Array.from(ids, (id) => `${id}\t${spell(id)}\n`).join("");
}

/** Marks each token's span. Tokens that share a character are marked as one, and text in no span is left plain. */
function paint(text: string, offsets: Uint32Array, inColor: boolean): string {
  let [painted, done, count] = ["", 0, 0];
  for (let at = 0; at < offsets.length; at += 2) {
    const [start, end] = [Math.max(offsets[at], done), offsets[at + 1]];
    if (end <= start) continue;
    const token = escapeControls(text.slice(start, end));
    const gap = escapeControls(text.slice(done, start));
    painted += inColor ? gap + tint(token, count) : `${count > 0 ? "│" : ""}${gap}${token}`;
    [done, count] = [end, count + 1];
  }
  return painted + escapeControls(text.slice(done));
}

/** A line feed shows as a mark, and the colour stops there so that it does not fill the row. */
function tint(token: string, index: number): string {
  const color = `\x1b[30;48;5;${BACKGROUNDS[index % BACKGROUNDS.length]}m`;
  return token.replaceAll("\n", "↵\n").replace(/[^\n]+/g, (part) => `${color}${part}\x1b[0m`);
}
