// Texts in, typed arrays out.

import { Block } from "../block.ts";
import { call, engine, failure, finish, memory, writeText, writeTexts } from "../bridge.ts";
import { checkBoolean, checkOptions, checkString, checkTexts } from "../check.ts";
import { Column, Flag } from "../generated/engine.js";
import type { Alignment, Batch, BatchOptions, EncodeOptions, Encoding, ModelInputs } from "../types.ts";
import { BATCH_OPTIONS, ENCODE_OPTIONS, rowBlock } from "./options.ts";
import { countBare, head, SHORT_TEXT } from "./shorten.ts";

/** What a call wants of the rows that the engine has made. */
interface Reader<T> {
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

const DEFAULTS = new Block(Flag.Template);

/** Encodes one text or pair. This is the hot path: it makes no closure, and calls the engine once. */
export function encode<T>(handle: number, text: string, options: EncodeOptions | undefined, reader: Reader<T>): T {
  checkString("text", text);
  let block = DEFAULTS;
  let pair: string | undefined;
  if (options !== undefined) {
    block = rowBlock(handle, checkOptions(options, ENCODE_OPTIONS));
    pair = options.pair;
    if (pair !== undefined) checkString("pair", pair);
    block.flags &= ~reader.without;
  }
  try {
    if (block.flags & Flag.Lengths) [text, pair] = shorten(handle, block, text, pair);
    const flags = block.send() | reader.with;
    let tokens: number;
    if (pair === undefined) {
      const end = writeText(text);
      tokens = engine().encode(handle, flags, end, end);
    } else {
      const ends = writeTexts([text, pair]);
      tokens = engine().encode(handle, flags | Flag.Pairs, ends[0], ends[1]);
    }
    if (tokens < 0) engine().throwFailure();
    const result = reader.read(tokens);
    finish(tokens);
    return result;
  } catch (thrown) {
    throw failure(thrown);
  }
}

/** Leaves off the end of a long text that truncation would drop anyway. */
function shorten(handle: number, block: Block, text: string, pair?: string): [string, string | undefined] {
  const isLong = Math.max(text.length, pair?.length ?? 0) > SHORT_TEXT;
  const needed = isLong && !(block.flags & Flag.Sample) ? engine().tokensNeeded(handle, block.send()) : undefined;
  if (needed === undefined) return [text, pair];
  const cut = (long: string, other = "") =>
    head(handle, block, long, Math.max(needed, countBare(handle, block, other)));
  return pair !== undefined && pair.length > text.length ? [text, cut(pair, text)] : [cut(text, pair), pair];
}

export function encodeBatch(handle: number, texts: readonly string[], given: BatchOptions | undefined): Batch {
  const options = checkOptions(given, BATCH_OPTIONS);
  const { pairs, offsets = false } = options;
  checkTexts(texts, pairs);
  const detail = checkBoolean("offsets", offsets) ? Flag.Offsets : Flag.Masks;
  const block = rowBlock(handle, options);
  block.flags |= detail | (pairs ? Flag.Pairs : 0);

  return call((engine) => {
    const inputs: string[] = [];
    for (let i = 0; i < texts.length; i++) {
      const [text, pair] = shorten(handle, block, texts[i], pairs?.[i]);
      inputs.push(text);
      if (pair !== undefined) inputs.push(pair);
    }
    const tokens = engine.encodeBatch(handle, block.send(), writeTexts(inputs));
    const [rows, width] = [engine.rowCount(), engine.paddedWidth()];
    const batch: Batch = {
      ...readInputs(0, tokens),
      ...(offsets && readAlignment(0, tokens)),
      rowStarts: readWords(Column.RowStarts, 0, rows + 1),
      sampleIndex: readWords(Column.SampleIndex, 0, rows),
    };
    if (width !== undefined) batch.shape = [rows, width];
    finish(tokens);
    return batch;
  });
}

/** Encodes `pieces` as one text, in which no added token may overlap a piece at an odd place. */
export function encodePieces(handle: number, pieces: readonly string[], options: EncodeOptions): Uint32Array {
  const block = rowBlock(handle, options);
  return call((engine) => IDS.read(engine.encodePieces(handle, block.send() & ~IDS.without, writeTexts(pieces))));
}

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

function readWords(column: Column, from: number, to: number): Uint32Array {
  return read(memory().u32, column, from, to);
}

function readInputs(from: number, to: number): ModelInputs {
  const { u8 } = memory();
  return {
    ids: readWords(Column.Ids, from, to),
    attentionMask: read(u8, Column.AttentionMask, from, to),
    typeIds: read(u8, Column.TypeIds, from, to),
    specialTokensMask: read(u8, Column.SpecialTokensMask, from, to),
  };
}

function readAlignment(from: number, to: number): Alignment {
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
