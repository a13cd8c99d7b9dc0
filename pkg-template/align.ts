// Between the characters, words and tokens of an encoding, or of a row of a batch with offsets.
// A character is a UTF-16 index into the caller's string. `sequence` is 0 for the first text and 1 for its pair.

import { checkInteger, mustBe } from "./check.ts";
import type { Alignment, Span } from "./types.ts";

function check(row: Alignment, name: string, index: number, sequence = 0): void {
  if (!row?.offsets) throw mustBe("the encoding", "from encodePlus, or a row of a batch with offsets: true", row);
  checkInteger(name, index);
  checkInteger("sequence", sequence, 0, 1);
}

/** The first token that covers a character, or `undefined` if none does, as for a dropped space. */
export function charToToken(row: Alignment, char: number, sequence = 0): number | undefined {
  check(row, "char", char, sequence);
  const { offsets, sequenceIds } = row;
  const token = sequenceIds.findIndex(
    (id, i) => id === sequence && offsets[2 * i] <= char && char < offsets[2 * i + 1],
  );
  return token < 0 ? undefined : token;
}

/** The word that covers a character, or `undefined`. */
export function charToWord(row: Alignment, char: number, sequence = 0): number | undefined {
  const token = charToToken(row, char, sequence);
  return token === undefined ? undefined : row.wordIds[token];
}

/** The characters of a token, or `undefined` for a template or padding token. */
export function tokenToChars(row: Alignment, token: number): Span | undefined {
  check(row, "token", token);
  return row.sequenceIds[token] >= 0 ? { start: row.offsets[2 * token], end: row.offsets[2 * token + 1] } : undefined;
}

/** The tokens of a word, or `undefined` if it has none in this row. */
export function wordToTokens(row: Alignment, word: number, sequence = 0): Span | undefined {
  check(row, "word", word, sequence);
  const isInWord = (id: number, token: number) => id === word && row.sequenceIds[token] === sequence;
  const start = row.wordIds.findIndex(isInWord);
  return start < 0 ? undefined : { start, end: row.wordIds.findLastIndex(isInWord) + 1 };
}

/** The characters of a word, or `undefined` if it has no tokens in this row. */
export function wordToChars(row: Alignment, word: number, sequence = 0): Span | undefined {
  const tokens = wordToTokens(row, word, sequence);
  return tokens && { start: row.offsets[2 * tokens.start], end: row.offsets[2 * tokens.end - 1] };
}
