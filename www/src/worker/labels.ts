// Names for tokens that people can read: `·award` for `Ġaward`, `‹F0 9F›` for part of an emoji.

import type { Tokenizer } from "subword";
import { hex, visible } from "../format.ts";

const SPACE = 0x20;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const caches = new WeakMap<Tokenizer, Map<number, string>>();

/** The label of each distinct id. */
export function labelsOf(tokenizer: Tokenizer, ids: Iterable<number>): Map<number, string> {
  const cache = caches.get(tokenizer) ?? new Map<number, string>();
  caches.set(tokenizer, cache);
  const { labelOf } = labelerOf(tokenizer);

  const labels = new Map<number, string>();
  for (const id of new Set(ids)) {
    const label = cache.get(id) ?? labelOf(id);
    cache.set(id, label);
    labels.set(id, label);
  }
  return labels;
}

export function labelerOf(tokenizer: Tokenizer) {
  /** There is none for part of a character. */
  const textOf = spellsBytes(tokenizer)
    ? (id: number) => textIn(tokenizer.decodeBytes([id]))
    : (id: number) => tokenizer.idToToken(id) ?? "";
  const labelOf = (id: number, text = textOf(id)) =>
    text === undefined ? labelOfBytes(tokenizer.decodeBytes([id])) : visible(text);
  return { textOf, labelOf };
}

/** Byte-level vocabularies spell a space `Ġ`, and most scripts illegibly. Others read well as they are. */
function spellsBytes(tokenizer: Tokenizer): boolean {
  const space = tokenizer.tokenToId("Ġ");
  return space !== undefined && tokenizer.decode([space]) === " ";
}

function textIn(bytes: Uint8Array): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

function labelOfBytes(bytes: Uint8Array): string {
  return bytes[0] === SPACE ? visible(" ") + labelOfBytes(bytes.subarray(1)) : `‹${hex(bytes)}›`;
}
