// `js-tiktoken`: the encoder, with every encoding.

import { ranksOf } from "../../shared/encodings.ts";
import { getEncodingNameForModel, Tiktoken, type TiktokenEncoding, type TiktokenModel } from "./lite.ts";

export * from "./lite.ts";

export function getEncoding(encoding: TiktokenEncoding, extendSpecialTokens?: Record<string, number>): Tiktoken {
  const ranks = ranksOf(encoding);
  if (!ranks) throw new Error("Unknown encoding");
  return new Tiktoken(ranks, extendSpecialTokens);
}

export function encodingForModel(model: TiktokenModel, extendSpecialTokens?: Record<string, number>): Tiktoken {
  return getEncoding(getEncodingNameForModel(model), extendSpecialTokens);
}
