// Each of the originals' public members has a type that ours can stand in for.
import * as js from "js-tiktoken";
import * as jsLite from "js-tiktoken/lite";
import ranks from "js-tiktoken/ranks/o200k_base";
import type * as originalJs from "original-js-tiktoken";
import type * as original from "original-tiktoken";
import type * as originalLoad from "original-tiktoken/load";
import * as wasm from "tiktoken";
import encoder from "tiktoken/encoders/o200k_base";
import { get_encoding, init } from "tiktoken/init";
import { Tiktoken } from "tiktoken/lite";
import { load } from "tiktoken/lite/load";

export const whole: Omit<typeof originalJs, "Tiktoken"> = js;
export const fromRanks: originalJs.Tiktoken = new jsLite.Tiktoken(ranks satisfies js.TiktokenBPE);
export const named: typeof original = wasm;
export const fromEncoder: original.Tiktoken = new Tiktoken(encoder.bpe_ranks, encoder.special_tokens, encoder.pat_str);
export const loader: typeof originalLoad.load = load;
export const model = (name: originalJs.TiktokenModel): js.TiktokenModel & wasm.TiktokenModel => name;
export const later = init((imports) => WebAssembly.instantiate(new Uint8Array(), imports)).then(() =>
  get_encoding("gpt2"),
);
// @ts-expect-error
js.getEncoding("o300k_base");
