// What a template needs of a tokenizer, which lives in another wasm module.

import { call, writeTexts } from "../bridge.ts";
import { Column, Flag } from "../generated/engine.js";
import { handleOf } from "../internal.ts";
import { readWords } from "../tokenizer/columns.ts";
import { rowBlock } from "../tokenizer/options.ts";
import type { Tokenizer } from "../tokenizer.ts";

/** Each variable that holds a token, such as `bos_token`: its name, then its token. */
export function namedTokensOf(tokenizer: Tokenizer): string[] {
  const roles = Object.entries(tokenizer.specialTokens).flatMap(([role, token]) => [`${role}_token`, token]);
  return [...roles, ...call((engine) => engine.namedTokens(handleOf(tokenizer)))];
}

/** The `Encoder` of bindings/chat. */
export const encoderOf = (tokenizer: Tokenizer) => ({
  encode(pieces: string[], wantsSpans: boolean): Uint32Array {
    const handle = handleOf(tokenizer);
    const block = rowBlock(handle, { addSpecialTokens: false, allowedSpecial: "all" });
    return call((engine) => {
      const tokens = engine.encodePieces(handle, block.send() | (wantsSpans ? Flag.Offsets : 0), writeTexts(pieces));
      const ids = readWords(Column.Ids, 0, tokens);
      if (!wantsSpans) return ids;
      const both = new Uint32Array(3 * tokens);
      both.set(ids);
      both.set(readWords(Column.Offsets, 0, 2 * tokens), tokens);
      return both;
    });
  },
});
