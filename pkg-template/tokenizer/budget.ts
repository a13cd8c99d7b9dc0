// Text within a number of tokens.

import { call, writeText } from "../bridge.ts";
import { checkChoice, checkInteger, checkOptions, checkString } from "../check.ts";
import type { Chunk, ChunkOptions, TextOptions, TruncateOptions } from "../types.ts";
import { SIDES, TEXT_OPTIONS, textFlags } from "./options.ts";
import { head, tail } from "./shorten.ts";

export function fits(handle: number, text: string, maxTokens: number, options?: TextOptions): boolean {
  checkString("text", text);
  checkInteger("maxTokens", maxTokens);
  const flags = textFlags(handle, checkOptions(options, TEXT_OPTIONS));
  return call((engine) => engine.fits(handle, flags, writeText(head(handle, flags, text, maxTokens)), maxTokens));
}

export function truncate(handle: number, text: string, maxTokens: number, given?: TruncateOptions): string {
  checkString("text", text);
  checkInteger("maxTokens", maxTokens);
  const options = checkOptions(given, [...TEXT_OPTIONS, "side"]);
  const { side = "right" } = options;
  const choice = checkChoice("side", side, [...SIDES, "middle"]);
  const flags = textFlags(handle, options);
  return call((engine) => {
    const start = side === "left" ? "" : head(handle, flags, text, maxTokens);
    const end = side === "right" ? "" : tail(handle, flags, text, maxTokens);
    const ends = start.length + end.length < text.length ? start + end : text;
    const [fromStart, fromEnd] = engine.truncate(handle, flags, writeText(ends), maxTokens, choice);
    return text.slice(0, fromStart) + text.slice(text.length - fromEnd);
  });
}

export function chunk(handle: number, text: string, given: ChunkOptions): Chunk[] {
  checkString("text", text);
  const options = checkOptions(given, [...TEXT_OPTIONS, "maxTokens", "overlap"]);
  const maxTokens = checkInteger("maxTokens", options.maxTokens, 1);
  const overlap = options.overlap === undefined ? 0 : checkInteger("overlap", options.overlap);
  const flags = textFlags(handle, options);
  const fields = call((engine) => engine.chunk(handle, flags, writeText(text), maxTokens, overlap));
  return Array.from({ length: fields.length / 3 }, (_, i) => {
    const [start, end] = [fields[3 * i], fields[3 * i + 1]];
    return { text: text.slice(start, end), start, end, count: fields[3 * i + 2] };
  });
}
