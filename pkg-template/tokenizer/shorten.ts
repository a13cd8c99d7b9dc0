// When only so many tokens of a huge text matter, even copying all of it into the engine would cost too much.
// The engine says how much of it to try, and when that is enough.

import type { Block } from "../block.ts";
import { engine, writeUnchecked } from "../bridge.ts";
import type { Text } from "../types.ts";

/** Texts up to this length are always copied whole. */
const SHORT_TEXT = 1 << 13;

/** A text and any pair, less what truncation would drop of the longer one anyway. `flags` add to the block's. */
export function shortenForRows<T extends Text>(
  handle: number,
  block: Block,
  flags: number,
  text: T,
  pair?: T,
): [T, T | undefined] {
  const shorten = (long: T, other: Text = "") =>
    endOf(long, (part, tried) => {
      const [partEnd, end] = writeUnchecked([part, other]);
      return engine().reachOfRows(handle, block.send() | flags, partEnd, end, tried, long.length);
    });
  return pair !== undefined && pair.length > text.length ? [text, shorten(pair, text)] : [shorten(text, pair), pair];
}

/** A start or an end of `text` with more than `maxTokens` tokens of the whole, or else the whole. */
export function shortenForBudget<T extends Text>(
  handle: number,
  block: Block,
  text: T,
  maxTokens: number,
  isEnd = false,
): T {
  return endOf(text, (part, tried) => {
    const [partEnd] = writeUnchecked([part]);
    return engine().reachOfBudget(handle, block.send(), partEnd, maxTokens, tried, text.length, isEnd);
  });
}

/** Tries each reach that the engine asks for. One that is negative counts from the end. */
function endOf<T extends Text>(text: T, nextReach: (part: Text, tried: number) => number): T {
  if (text.length <= SHORT_TEXT) return text;
  let [part, tried]: [Text, number] = ["", 0];
  for (let reach = nextReach(part, tried); reach !== tried; reach = nextReach(part, tried)) {
    if (reach === text.length) return text;
    part = reach > 0 ? slice(text, 0, reach) : slice(text, text.length + reach, text.length);
    tried = reach;
  }
  return part as T;
}

/** A view of `text`, whose ends move back to the start of a character. */
export function slice<T extends Text>(text: T, from: number, to: number): T {
  const [start, end] = [characterAt(text, from), characterAt(text, to)];
  return (typeof text === "string" ? text.slice(start, end) : text.subarray(start, end)) as T;
}

/** Where the character starts that `at` is in. */
export function characterAt(text: Text, at: number): number {
  if (typeof text === "string") return text.codePointAt(at - 1)! > 0xffff ? at - 1 : at;
  let start = at;
  while (start > 0 && start > at - 3 && text[start] >> 6 === 0b10) start--;
  return start;
}
