// Pasted ids to text.

import type { Tokenizer } from "subword";
import type { Tokens } from "../tokens.ts";
import { spellOut } from "./layout.ts";
import { tokenizerNamed } from "./library.ts";

/** The ids in a printed dictionary, up to its next key: `{'input_ids': [1, 2], 'attention_mask': …}`. */
const IN_DICTIONARY = /\b(?:input_)?ids["']?\s*:(.*?)(?:,\s*["']?\w+["']?\s*:|\}|$)/s;

/** What Node, browsers, numpy, torch and TensorFlow print around the ids. */
const WRAPPERS = [
  /(?<![\w.])(?:\w+Array|Array)?\(\d+\)\s*(?=\[)/g, // Uint32Array(3) [
  /,\s*buffer:.*/gs, // , buffer: ArrayBuffer(12), …
  /^\s*<tf\.Tensor:|\bnumpy=|>\s*$/g,
  /\b[a-z_]+=(?:\([^)]*\)|'[^']*'|[\w.]+)/g, // dtype=int32, shape=(3,), device='cuda:0'
  /(?<![\w.])[a-z][\w.]*\(/gi, // tensor(, np.int64(
];

export interface Decoded extends Tokens {
  /** The text without the template's tokens, which encoding it would add again. */
  typed: string;
}

export function decode(request: { tokenizer: string; list: string }): Decoded {
  const tokenizer = tokenizerNamed(request.tokenizer);
  const ids = idsIn(request.list);
  return { ...spellOut(tokenizer, ids), typed: tokenizer.decode(withoutTemplate(tokenizer, ids)) };
}

function idsIn(printed: string): number[] {
  const list = printed.match(IN_DICTIONARY)?.[1] ?? printed;
  const bare = WRAPPERS.reduce((rest, wrapper) => rest.replace(wrapper, " "), list);
  if (/\.\.\.|…/.test(bare)) throw new Error("Some ids were left out when this was printed. Print them as a list.");
  const items = bare.match(/[^\s,;[\]()]+/g) ?? [];
  const stray = items.find((item) => !/^\d+n?$/.test(item));
  if (stray) {
    throw new Error(`“${stray.slice(0, 40)}” is not an id. Give whole numbers, with commas or spaces between them.`);
  }
  return items.map((item) => Number.parseInt(item, 10));
}

function withoutTemplate(tokenizer: Tokenizer, ids: number[]): number[] {
  const wrapped = tokenizer.encodePlus("a");
  const before = wrapped.ids.subarray(0, Math.max(0, wrapped.sequenceIds.indexOf(0)));
  const after = wrapped.ids.subarray(wrapped.sequenceIds.lastIndexOf(0) + 1);
  const lengthAt = (part: Uint32Array, from: number) =>
    part.every((id, at) => ids[from + at] === id) ? part.length : 0;
  return ids.slice(lengthAt(before, 0), ids.length - lengthAt(after, ids.length - after.length));
}
