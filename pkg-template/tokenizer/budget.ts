// Text within a number of tokens.

import { call, writeText } from "../bridge.ts";
import { checkInteger, checkOptions, checkString, checkText } from "../check.ts";
import { Field, Keep } from "../generated/engine.js";
import type { Text, TextOptions, TruncateOptions } from "../types.ts";
import { type Choices, choose, TEXT_OPTIONS, textBlock } from "./options.ts";
import { shortenForBudget } from "./shorten.ts";

/** What stays, by the side that is cut. */
const KEPT: Choices = [
  ["left", Keep.End],
  ["right", Keep.Start],
  ["middle", Keep.BothEnds],
];

export function fits(handle: number, text: Text, maxTokens: number, options?: TextOptions): boolean {
  checkText("text", text);
  checkInteger("maxTokens", maxTokens);
  const block = textBlock(handle, checkOptions(options, TEXT_OPTIONS));
  return call((engine) => {
    const start = shortenForBudget(handle, block, text, maxTokens);
    return engine.fits(handle, block.send(), writeText(start), maxTokens);
  });
}

export function truncate(handle: number, text: string, maxTokens: number, given?: TruncateOptions): string {
  checkString("text", text);
  checkInteger("maxTokens", maxTokens);
  const options = checkOptions(given, [...TEXT_OPTIONS, "side"]);
  const { side = "right" } = options;
  const block = textBlock(handle, options);
  block.set(Field.Keep, choose("side", side, KEPT));
  return call((engine) => {
    const start = side === "left" ? "" : shortenForBudget(handle, block, text, maxTokens);
    const end = side === "right" ? "" : shortenForBudget(handle, block, text, maxTokens, true);
    const ends = start.length + end.length < text.length ? start + end : text;
    const [fromStart, fromEnd] = engine.truncate(handle, block.send(), writeText(ends), maxTokens);
    return text.slice(0, fromStart) + text.slice(text.length - fromEnd);
  });
}
