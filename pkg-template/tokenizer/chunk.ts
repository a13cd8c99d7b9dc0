// Splits a text into pieces that each fit a budget.

import { call, writeText } from "../bridge.ts";
import { checkInteger, checkOptions, checkString } from "../check.ts";
import { Field, TextFormat } from "../generated/engine.js";
import type { Chunk, ChunkOptions } from "../types.ts";
import { type Choices, choose, TEXT_OPTIONS, textBlock } from "./options.ts";

const FORMATS: Choices = [
  ["text", TextFormat.Text],
  ["markdown", TextFormat.Markdown],
  ["code", TextFormat.Code],
];

export function chunk(handle: number, text: string, given: ChunkOptions): Chunk[] {
  checkString("text", text);
  const options = checkOptions(given, [...TEXT_OPTIONS, "maxTokens", "overlap", "format"]);
  const maxTokens = checkInteger("maxTokens", options.maxTokens, 1);
  const { overlap = 0, format = "text" } = options;
  const block = textBlock(handle, options);
  block.set(Field.Overlap, checkInteger("overlap", overlap));
  block.set(Field.TextFormat, choose("format", format, FORMATS));
  const fields = call((engine) => engine.chunk(handle, block.send(), writeText(text), maxTokens));

  const chunks: Chunk[] = [];
  let at = 0;
  const next = () => fields[at++];
  while (at < fields.length) {
    const [start, end, count, depth] = [next(), next(), next(), next()];
    const chunk: Chunk = { text: text.slice(start, end), start, end, count };
    if (format === "markdown") chunk.headings = Array.from({ length: depth }, () => text.slice(next(), next()));
    chunks.push(chunk);
  }
  return chunks;
}
