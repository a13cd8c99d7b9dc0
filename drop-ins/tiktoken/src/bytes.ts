// Tokens by their bytes, for the calls that search a vocabulary.

import type { Tokenizer } from "subword";

/** Bytes as a string of one character each, which can be a key and sorts as they do. */
export const byteString = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

const tables = new WeakMap<Tokenizer, Map<string, number>>();

/** The id of each `byteString` that is a token. */
export function idsByBytes(tokenizer: Tokenizer): Map<string, number> {
  let table = tables.get(tokenizer);
  if (!table) {
    table = new Map(Array.from(tokenizer.getVocab().values(), (id) => [byteString(tokenizer.decodeBytes([id])), id]));
    tables.set(tokenizer, table);
  }
  return table;
}
