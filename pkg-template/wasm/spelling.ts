// Bytes spelled as text that still compresses. Base64 spells one sequence in three ways, by where it starts, and so
// hides the repeats in wasm from gzip and Brotli. Here a byte always has the same spelling: the 87 commonest are one
// of the `LETTERS`, and the others are one of the escapes `}` and `~`, and then a letter.

/** With the escapes, all the printable ASCII that no kind of string literal or script tag treats specially. */
const LETTERS = " !#%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|";

/** The escapes have the highest codes, so that a comparison finds them. */
const LAST_LETTER = 0x7c;

const PIECE = 8192;

/**
 * The `size` bytes that `pieces` spell. No piece ends in an escape, or is longer than `PIECE`.
 * `ranking` has every byte, the commonest first.
 */
export function fromSpelling(pieces: readonly string[], ranking: readonly number[], size: number) {
  // A row of 128 for a letter alone, and one for a letter after each escape.
  const meanings = new Uint8Array(3 * 128);
  ranking.forEach((byte, rank) => {
    meanings[Math.floor(rank / LETTERS.length) * 128 + LETTERS.charCodeAt(rank % LETTERS.length)] = byte;
  });
  const [bytes, codes, ascii] = [new Uint8Array(size), new Uint8Array(PIECE), new TextEncoder()];
  let end = 0;
  for (const piece of pieces) end = readPiece(codes, ascii.encodeInto(piece, codes).written, meanings, bytes, end);
  return bytes;
}

/** It is short and called often, so engines optimise it early. It has no branch, as escapes come at random. */
function readPiece(codes: Uint8Array, length: number, meanings: Uint8Array, bytes: Uint8Array, start: number): number {
  let end = start;
  for (let at = 0, row = 0; at < length; at++) {
    const code = codes[at];
    // -1 for an escape, whose byte the next one overwrites, and 0 for a letter.
    const isEscape = (LAST_LETTER - code) >> 31;
    bytes[end] = meanings[row + code];
    end += 1 + isEscape;
    row = ((code - LAST_LETTER) << 7) & isEscape;
  }
  return end;
}
