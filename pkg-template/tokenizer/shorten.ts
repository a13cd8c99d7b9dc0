// When only so many tokens of a huge text matter, even copying all of it into the engine would cost too much.
// These find a part of it that is enough.

import type { Block } from "../block.ts";
import { engine, writeText } from "../bridge.ts";
import { Flag } from "../generated/engine.js";

/** Texts up to this length are always copied whole. */
export const SHORT_TEXT = 1 << 13;

/** The number of tokens in `text`, with no template. */
export function countBare(handle: number, block: Block, text: string, flags = 0): number {
  return engine().countBare(handle, (block.send() | flags) & ~Flag.Offsets, writeText(text));
}

/** A beginning of `text` whose first `count` tokens, and one more, are those of the whole; or else the whole. */
export function head(handle: number, block: Block, text: string, count: number): string {
  return shortest(text, count, (length) => {
    const part = text.slice(0, whole(text, length));
    return countBare(handle, block, part, Flag.Unfinished) > count ? part : undefined;
  });
}

/** An end of `text` with more than `count` tokens, or else the whole. */
export function tail(handle: number, block: Block, text: string, count: number): string {
  return shortest(text, count, (length) => {
    const part = text.slice(whole(text, text.length - length));
    return countBare(handle, block, part) > count ? part : undefined;
  });
}

/** Tries ever longer parts, as long as that saves most of the text. */
function shortest(text: string, count: number, attempt: (length: number) => string | undefined): string {
  if (text.length <= SHORT_TEXT) return text;
  for (let length = 6 * count + 768; length < text.length / 8; length *= 4) {
    const part = attempt(length);
    if (part !== undefined) return part;
  }
  return text;
}

/** `at`, or one before if that is inside a surrogate pair. */
function whole(text: string, at: number): number {
  return text.codePointAt(at - 1)! > 0xffff ? at - 1 : at;
}
