// What the package's other entries need of a tokenizer, beyond its public face.

import { call, checkRoom } from "./bridge.ts";
import { checkOptions, mustBe } from "./check.ts";
import { encodePieces as encode } from "./tokenizer/encode.ts";
import { BATCH_OPTIONS, rowBlock, sideName } from "./tokenizer/options.ts";
import { Tokenizer } from "./tokenizer.ts";
import type { BatchOptions, EncodeOptions, Side } from "./types.ts";

export { call, checkRoom };

/** The engine's id of a tokenizer. Anything else is refused. */
export function handleOf(tokenizer: Tokenizer): number {
  if (!(tokenizer instanceof Tokenizer)) throw mustBe("tokenizer", "a Tokenizer", tokenizer);
  return tokenizer.handle.get();
}

/** Encodes `pieces` as one text, in which no added token may overlap a piece at an odd place. */
export function encodePieces(
  tokenizer: Tokenizer,
  pieces: readonly string[],
  options: EncodeOptions = {},
): Uint32Array {
  return encode(handleOf(tokenizer), pieces, options);
}

/** What `encodeBatch` would pad with, if it would. */
export function paddingOf(
  tokenizer: Tokenizer,
  options?: BatchOptions,
): { id: number; typeId: number; side: Side } | undefined {
  const handle = handleOf(tokenizer);
  const block = rowBlock(handle, checkOptions(options, BATCH_OPTIONS));
  const pad = call((engine) => engine.paddingOf(handle, block.send()));
  return pad && { ...pad, side: sideName(pad.side) };
}
