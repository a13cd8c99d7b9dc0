// Copies the rows that the engine has made out of its memory.

import { engine, memory } from "../bridge.ts";
import { Column, Flag } from "../generated/engine.js";
import type { Alignment, Encoding, ModelInputs } from "../types.ts";

/** What a call wants of the rows that the engine has made. */
export interface Reader<T> {
  /** Flags to set, and flags to clear. */
  readonly with: number;
  readonly without: number;
  read(tokens: number): T;
}

export const COUNT: Reader<number> = { with: 0, without: Flag.Overflow, read: (tokens) => tokens };

export const IDS: Reader<Uint32Array> = {
  with: 0,
  without: Flag.Overflow,
  read: (tokens) => readWords(Column.Ids, 0, tokens),
};

export const ENCODING: Reader<Encoding> = {
  with: Flag.Offsets,
  without: 0,
  read(tokens) {
    const rows = engine().rowCount();
    if (rows === 1) return readEncoding(0, tokens);
    const starts = readWords(Column.RowStarts, 0, rows + 1);
    const [first, ...overflowing] = Array.from({ length: rows }, (_, row) =>
      readEncoding(starts[row], starts[row + 1]),
    );
    return { ...first, overflowing };
  },
};

/** Copies part of a column out of the engine's memory, of which `all` is a view. */
function read<T extends { subarray(from: number, to: number): T; BYTES_PER_ELEMENT: number }>(
  all: T,
  column: Column,
  from: number,
  to: number,
): T {
  const first = engine().addressOf(column) / all.BYTES_PER_ELEMENT;
  // `slice` would fill its result with zeros first.
  return new (all.constructor as new (source: T) => T)(all.subarray(first + from, first + to));
}

export function readWords(column: Column, from: number, to: number): Uint32Array {
  return read(memory().u32, column, from, to);
}

export function readInputs(from: number, to: number): ModelInputs {
  const { u8 } = memory();
  return {
    ids: readWords(Column.Ids, from, to),
    attentionMask: read(u8, Column.AttentionMask, from, to),
    typeIds: read(u8, Column.TypeIds, from, to),
    specialTokensMask: read(u8, Column.SpecialTokensMask, from, to),
  };
}

export function readAlignment(from: number, to: number): Alignment {
  const { i8, i32 } = memory();
  return {
    offsets: readWords(Column.Offsets, 2 * from, 2 * to),
    wordIds: read(i32, Column.WordIds, from, to),
    sequenceIds: read(i8, Column.SequenceIds, from, to),
  };
}

function readEncoding(from: number, to: number): Encoding {
  return Object.assign(readInputs(from, to), readAlignment(from, to), { overflowing: [] });
}
