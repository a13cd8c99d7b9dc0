// One text in, typed arrays out.

import { Block } from "../block.ts";
import { call, engine, failure, finish, writeText, writeTexts } from "../bridge.ts";
import { checkOptions, checkString, checkText, mustBe } from "../check.ts";
import { Flag } from "../generated/engine.js";
import type { EncodeOptions, Text } from "../types.ts";
import { COUNT, IDS, type Reader } from "./columns.ts";
import { ENCODE_OPTIONS, rowBlock } from "./options.ts";
import { shortenForRows } from "./shorten.ts";
import { countInPieces, PIECE } from "./stream.ts";

const DEFAULTS = new Block(Flag.Template);

/** Encodes one text or pair. This is the hot path: it makes no closure, and calls the engine once. */
export function encode<T>(handle: number, text: Text, options: EncodeOptions | undefined, reader: Reader<T>): T {
  // Offsets index a string.
  if (typeof text !== "string") (reader.with & Flag.Offsets ? checkString : checkText)("text", text);
  let block = DEFAULTS;
  let pair: Text | undefined;
  if (options !== undefined) {
    block = rowBlock(handle, checkOptions(options, ENCODE_OPTIONS));
    if (options.isSplitIntoWords) throw mustBe("text", "an array of words with isSplitIntoWords", text);
    pair = options.pair;
    if (pair !== undefined) checkString("pair", pair);
    block.flags &= ~reader.without;
  }
  if (text.length > PIECE && reader === COUNT && pair === undefined && !(block.flags & (Flag.Lengths | Flag.Sample))) {
    return countInPieces(handle, block, text) as T;
  }
  try {
    if (block.flags & Flag.Lengths) [text, pair] = shortenForRows(handle, block, reader.with, text, pair);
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

/** Encodes `pieces` as one text, in which no added token may overlap a piece at an odd place. */
export function encodePieces(handle: number, pieces: readonly string[], options: EncodeOptions): Uint32Array {
  const block = rowBlock(handle, options);
  return call((engine) => IDS.read(engine.encodePieces(handle, block.send() & ~IDS.without, writeTexts(pieces))));
}
