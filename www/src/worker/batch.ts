// The lines of a text as a model's input.

import type { Batch, Tokenizer } from "subword";
import { pack } from "subword/collate";
import type { BatchSettings } from "../schema.ts";
import { labelsOf } from "./labels.ts";
import { specialIds } from "./layout.ts";
import { tokenizerNamed } from "./library.ts";
import { optionsFor, type TextRequest } from "./tokenize.ts";

export interface BatchRequest extends TextRequest {
  settings: BatchSettings;
}

export interface Grid extends Pick<Batch, "ids" | "attentionMask" | "rowStarts" | "shape"> {
  /** The line, from 0, that each cell came from. */
  lines: ArrayLike<number>;
  lineCount: number;
  /** The length of the longest row. */
  width: number;
  padding: number;
  labels: Map<number, string>;
  specials: Set<number>;
  /** The call that gives this batch, to take home. */
  code: string;
}

export function batch({ tokenizer: name, text, special, settings }: BatchRequest): Grid {
  const tokenizer = tokenizerNamed(name);
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop(); // The last line break ends a line, and starts none.
  const made = settings.pack
    ? packed(tokenizer, lines, special, settings)
    : rowByRow(tokenizer, lines, special, settings);
  const { ids, attentionMask, rowStarts, shape } = made.batch;
  return {
    ids,
    attentionMask,
    rowStarts,
    shape,
    lines: made.lines,
    lineCount: lines.length,
    width: rowStarts.reduce((width, start, row) => Math.max(width, start - (rowStarts[row - 1] ?? 0)), 0),
    padding: attentionMask.reduce((count, attended) => count + 1 - attended, 0),
    labels: labelsOf(tokenizer, ids),
    specials: specialIds(tokenizer),
    code: made.code,
  };
}

function rowByRow(tokenizer: Tokenizer, texts: string[], special: boolean, settings: BatchSettings) {
  const { padding, paddingSide, truncation, length, stride } = settings;
  const options = {
    ...(padding !== "none" && { padding, paddingSide }),
    ...(truncation !== "none" && { truncationSide: truncation === "left" ? truncation : ("right" as const) }),
    ...(truncation === "windows" && { overflow: true, stride }),
    ...((truncation !== "none" || padding === "max_length") && {
      truncation: truncation !== "none",
      maxLength: length,
    }),
    ...optionsFor(special),
  };
  const batch = tokenizer.encodeBatch(texts, options);
  const lines = new Uint32Array(batch.ids.length);
  for (const [row, line] of batch.sampleIndex.entries())
    lines.fill(line, batch.rowStarts[row], batch.rowStarts[row + 1]);
  return { batch, lines, code: `tokenizer.encodeBatch(lines, ${literal(options)})` };
}

function packed(tokenizer: Tokenizer, texts: string[], special: boolean, { length }: BatchSettings) {
  const options = { length, ...optionsFor(special) };
  const batch = pack(tokenizer, texts, options);
  // Segments are numbered afresh in each row.
  const lines = batch.segmentIds.map((segment, at) => batch.sampleIndex[Math.floor(at / length)] + segment - 1);
  return { batch, lines, code: `pack(tokenizer, lines, ${literal(options)})` };
}

function literal(options: object): string {
  const fields = Object.entries(options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return `{ ${fields.join(", ")} }`;
}
