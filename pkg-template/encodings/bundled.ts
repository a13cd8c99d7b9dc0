import { sharedTokenizer } from "../internal.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { fromBase64 } from "../wasm/base64.ts";

/** A bundled encoding. Its data is one string, which engines parse far more cheaply than a huge literal. */
export const bundled = (data: string): Tokenizer => sharedTokenizer(() => fromBase64([data]));
