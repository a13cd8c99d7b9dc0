import type { Tokenizer } from "../index.ts";
import { command } from "./command.ts";
import { extraOptions, inputsOf, LINE_FLAGS, mapLines, unescapePiece } from "./lines.ts";
import { openModel } from "./model.ts";
import { withOutput } from "./output.ts";

export const decode = command({
  summary: "Turn each line of pieces or ids back into text",
  usage: "--model=MODEL [OPTION…] [FILE…]",
  details: "Takes the flags of spm_decode. With no file, reads standard input.",
  flags: {
    ...LINE_FLAGS,
    input_format: { type: "string", choices: ["piece", "id"], help: "what the lines hold (piece)" },
    output_format: { type: "string", choices: ["string"] },
    extra_options: { type: "string", value: "LIST", help: "reverse, to read each line backwards" },
    skip_special_tokens: { type: "boolean", help: "leave out special tokens, such as [CLS]" },
  },

  async run(flags, operands) {
    const isReversed = extraOptions(flags.extra_options).filter((extra) => extra === "reverse").length % 2 === 1;
    const { tokenizer, paths } = await openModel(flags.model);
    const options = { skipSpecialTokens: flags.skip_special_tokens ?? false };
    const asIds = flags.input_format === "id";
    const wordsOf = (line: string) => {
      const words = line.match(asIds ? /[^\s,[\]]+/g : /[^ ]+/g) ?? [];
      return isReversed ? words.reverse() : words;
    };
    const convert = asIds
      ? (lines: string[]) =>
          tokenizer.decodeBatch(
            lines.map((line) => wordsOf(line).map(parseId)),
            options,
          )
      : pieceDecoder(tokenizer, wordsOf, options);
    const files = inputsOf(flags.input, operands);
    await withOutput(flags.output, [...files, ...paths], (write) => mapLines(files, write, convert));
  },
});

function parseId(word: string): number {
  if (!/^\d+$/.test(word)) throw new Error(`"${word.slice(0, 40)}" is not an id; for pieces, leave out --input_format`);
  return Number(word);
}

function pieceDecoder(tokenizer: Tokenizer, wordsOf: (line: string) => string[], options: object) {
  const ids = new Map<string, number>();
  const idOf = (piece: string) => {
    const known = ids.get(piece);
    if (known !== undefined) return known;
    const id = tokenizer.tokenToId(piece) ?? tokenizer.tokenToId(unescapePiece(piece));
    if (id !== undefined) ids.set(piece, id);
    return id;
  };
  return (lines: string[]) => {
    const rows = lines.map((line) => wordsOf(line).map(idOf));
    const isKnown = (row: (number | undefined)[]): row is number[] => !row.includes(undefined);
    const texts = tokenizer.decodeBatch(
      rows.map((row) => (isKnown(row) ? row : [])),
      options,
    );
    // A piece that is not in the vocabulary stands for itself, as in spm_decode.
    const piecesOf = (line: string) =>
      wordsOf(line).map((word) => (idOf(word) === undefined ? word : unescapePiece(word)));
    return rows.map((row, at) => (isKnown(row) ? texts[at] : tokenizer.convertTokensToString(piecesOf(lines[at]))));
  };
}
