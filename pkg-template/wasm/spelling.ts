// A wasm module spelled as text that compresses better than the module does. scripts/build/spelling.js writes it.
//
// Base64 spells one sequence in three ways, by where it starts, and so hides repeats from gzip and Brotli. Here a
// symbol always has the same spelling: one of the `LETTERS` for the 87 commonest, and else `}` or `~` and then a letter.
//
// A symbol is a byte, or an opcode such as `local.get` whose operand is kept apart. Code that differs only in which
// locals it uses is then a repeat too, which saves a tenth.

export interface Spelling {
  /** Of the module, in bytes. */
  size: number;
  /** The symbols, the commonest first. An opcode whose local is kept apart has 256 added. */
  ranking: readonly number[];
  /** None ends in an escape, or is longer than `PIECE`. */
  pieces: readonly string[];
  /** A character for each local that is kept apart, and one for padding. */
  locals: string;
}

const LETTERS = " !#%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|";
const PIECE = 4096;

export function fromSpelling({ size, ranking, pieces, locals }: Spelling): Uint8Array<ArrayBuffer> {
  // `next row << 10 | bytes written << 8 | first byte`, in a row of 128 for a letter alone and one for after each escape.
  const table = new Int32Array(3 * 128);
  table.set([128 << 10, 256 << 10], "}".charCodeAt(0));
  ranking.forEach((symbol, rank) => {
    table[Math.floor(rank / LETTERS.length) * 128 + LETTERS.charCodeAt(rank % LETTERS.length)] = 256 + symbol;
  });
  const ascii = new TextEncoder();
  const [codes, operands, bytes] = [new Uint8Array(PIECE), ascii.encode(locals), new Uint8Array(size + 1)];
  const places = Int32Array.of(0, 0);
  for (const piece of pieces) readPiece(codes, ascii.encodeInto(piece, codes).written, table, operands, bytes, places);
  return bytes.subarray(0, size);
}

/**
 * It is short and called often, so engines optimise it early. It has no branch, as the kinds of symbol come at random:
 * two bytes are always written, and the next symbol overwrites those that were too many.
 */
function readPiece(
  codes: Uint8Array,
  length: number,
  table: Int32Array,
  operands: Uint8Array,
  bytes: Uint8Array,
  places: Int32Array,
): void {
  let end = places[0];
  let used = places[1];
  for (let at = 0, row = 0; at < length; at++) {
    const entry = table[row + codes[at]];
    bytes[end] = entry;
    // The character `(` is local 0.
    bytes[end + 1] = operands[used] - 0x28;
    end += (entry >> 8) & 3;
    used += (entry >> 9) & 1;
    row = entry >> 10;
  }
  places[0] = end;
  places[1] = used;
}
