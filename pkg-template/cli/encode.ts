import type { Tokenizer } from "../index.ts";
import { command, type Values } from "./command.ts";
import { escapePiece, extraOptions, inputsOf, LINE_FLAGS, mapLines } from "./lines.ts";
import { openModel } from "./model.ts";
import { withOutput } from "./output.ts";

const FLAGS = {
  ...LINE_FLAGS,
  output_format: {
    type: "string",
    choices: ["piece", "id", "sample_piece", "sample_id", "nbest_piece", "nbest_id"],
    help: "what to print (piece)",
  },
  extra_options: { type: "string", value: "LIST", help: "any of bos, eos, reverse and unk, as in bos:eos" },
  add_special_tokens: { type: "boolean", help: "apply the model's template, such as [CLS] … [SEP] (true)" },
  nbest_size: { type: "number", help: "segmentations for each line, with nbest_* (10)" },
  alpha: { type: "number", help: "with sample_*, Unigram's sharpness or BPE's dropout (0.5)" },
  random_seed: { type: "number", help: "make sample_* repeatable" },
} as const;

export const encode = command({
  summary: "Turn each line of text into pieces or ids",
  usage: "--model=MODEL [OPTION…] [FILE…]",
  details: "Takes the flags of spm_encode. With no file, reads standard input.",
  flags: FLAGS,

  async run(flags, operands) {
    const extras = extraOptions(flags.extra_options);
    const { tokenizer, paths } = await openModel(flags.model);
    const spell = speller(tokenizer, flags.output_format?.endsWith("id") ?? false);
    const edits = extras.map((extra) => edit(extra, tokenizer, spell));
    const segment = segmenter(tokenizer, flags, spell, extras);
    const format = (words: string[]) => {
      for (const edit of edits) edit(words);
      return words.join(" ");
    };
    const files = inputsOf(flags.input, operands);
    await withOutput(flags.output, [...files, ...paths], (write) =>
      mapLines(files, write, (lines) => segment(lines).map(format)),
    );
  },
});

/** Gives the words that are printed for some ids. */
type Spell = (ids: Iterable<number>) => string[];

function speller(tokenizer: Tokenizer, asIds: boolean): Spell {
  const known = new Array<string | undefined>(tokenizer.vocabSize);
  return (ids) => {
    const words: string[] = [];
    for (const id of ids) {
      known[id] ??= asIds ? String(id) : escapePiece(tokenizer.idToToken(id) ?? "");
      words.push(known[id]);
    }
    return words;
  };
}

/** Makes the function from lines to rows of words: one for each line, or several for the n best. */
function segmenter(tokenizer: Tokenizer, flags: Values<typeof FLAGS>, spell: Spell, extras: string[]) {
  const { output_format = "piece", add_special_tokens: addSpecialTokens = true, nbest_size = 10, alpha = 0.5 } = flags;
  if (output_format.startsWith("nbest")) {
    return (lines: string[]) => lines.flatMap((line) => tokenizer.nBest(line, nbest_size).map(({ ids }) => spell(ids)));
  }
  if (output_format.startsWith("sample")) {
    // A seed for each line, so that the output does not depend on how the input was batched.
    let seed = flags.random_seed;
    const { model } = tokenizer.toJSON() as { model: { type: string } };
    const strength = model.type === "Unigram" ? { alpha } : { dropout: alpha };
    const sample = () => ({ ...strength, seed: seed === undefined ? seed : seed++ });
    return (lines: string[]) =>
      lines.map((line) => spell(tokenizer.encode(line, { addSpecialTokens, sample: sample() })));
  }
  const showsUnknownText =
    output_format === "piece" && flags.model?.endsWith(".model") && !extras.some((extra) => extra.startsWith("unk"));
  const unknown = showsUnknownText ? tokenizer.tokenToId(tokenizer.specialTokens.unk ?? "") : undefined;
  return (lines: string[]) => {
    const { ids, rowStarts } = tokenizer.encodeBatch(lines, { addSpecialTokens });
    return lines.map((line, at) => {
      const row = ids.subarray(rowStarts[at], rowStarts[at + 1]);
      const hasUnknown = unknown !== undefined && row.includes(unknown);
      return hasUnknown ? withUnknownText(tokenizer, line, unknown, spell) : spell(row);
    });
  };
}

/** The pieces of `line`, with unknown text as itself. That is how spm_encode lets spm_decode restore it. */
function withUnknownText(tokenizer: Tokenizer, line: string, unknown: number, spell: Spell): string[] {
  const { ids, offsets } = tokenizer.encodePlus(line);
  return spell(ids).map((piece, at) => {
    if (ids[at] !== unknown) return piece;
    const text = line.slice(offsets[2 * at], offsets[2 * at + 1]);
    return (text.startsWith(" ") ? "▁" : "") + tokenizer.normalize(text).trim();
  });
}

/** What one of `--extra_options` does to a row. */
function edit(extra: string, tokenizer: Tokenizer, spell: Spell): (words: string[]) => void {
  if (extra === "reverse") return (words) => words.reverse();
  if (extra !== "bos" && extra !== "eos") return () => {};
  const id = tokenizer.tokenToId(tokenizer.specialTokens[extra] ?? "");
  if (id === undefined) throw new Error(`--extra_options asks for ${extra}, but the model has no such token`);
  const [word] = spell([id]);
  return extra === "bos" ? (words) => words.unshift(word) : (words) => words.push(word);
}
