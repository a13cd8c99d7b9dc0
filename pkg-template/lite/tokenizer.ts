// A bundled encoding with only the calls for counting. The build binds all that this imports to the lite engine.

import { call, writeTexts } from "../bridge.ts";
import { fits, truncate } from "../tokenizer/budget.ts";
import { COUNT, IDS } from "../tokenizer/columns.ts";
import { decode } from "../tokenizer/decode.ts";
import { encode } from "../tokenizer/encode.ts";
import type { DecodeOptions, EncodeOptions, Ids, Text, TextOptions, TruncateOptions } from "../types.ts";

/** One of OpenAI's encodings, in a small download. Its answers are those of the whole `Tokenizer`. */
export interface LiteTokenizer {
  /** The number of ids that `encode` gives. */
  count(text: Text, options?: EncodeOptions): number;
  /** The ids of `text`. */
  encode(text: Text, options?: EncodeOptions): Uint32Array;
  /** The text of `ids`. Bytes that are not valid UTF-8 become U+FFFD. */
  decode(ids: Ids, options?: DecodeOptions): string;
  /** Whether `text` has at most `maxTokens` tokens. It stops reading soon after the limit. */
  fits(text: Text, maxTokens: number, options?: TextOptions): boolean;
  /** As much of `text` as encodes to at most `maxTokens` tokens, cut between whole characters. */
  truncate(text: string, maxTokens: number, options?: TruncateOptions): string;
}

/** @internal The encoding opens on first use. */
export function lite(parts: readonly string[]): LiteTokenizer {
  let opened: number | undefined;
  const handle = () => opened ?? open();
  function open(): number {
    opened = call((engine) => engine.openBundled(writeTexts(parts)));
    return opened;
  }
  return {
    count: (text, options) => encode(handle(), text, options, COUNT),
    encode: (text, options) => encode(handle(), text, options, IDS),
    decode: (ids, options) => decode(handle(), ids, options),
    fits: (text, maxTokens, options) => fits(handle(), text, maxTokens, options),
    truncate: (text, maxTokens, options) => truncate(handle(), text, maxTokens, options),
  };
}
