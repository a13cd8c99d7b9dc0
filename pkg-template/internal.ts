// What the package's other entries need of a tokenizer, beyond its public face.

import { call, checkRoom } from "./bridge.ts";
import { mustBe } from "./check.ts";
import { encodePieces as encode } from "./tokenizer/encode.ts";
import { Tokenizer } from "./tokenizer.ts";
import type { EncodeOptions } from "./types.ts";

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
