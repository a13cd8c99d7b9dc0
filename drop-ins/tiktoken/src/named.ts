// Encoders by the name of an encoding or a model.

import { ranksOf } from "../../shared/encodings.ts";
import { encodingOf, type TiktokenEncoding, type TiktokenModel } from "../../shared/models.ts";
import { Tiktoken } from "./tiktoken.ts";

export type { TiktokenEncoding, TiktokenModel };

export function get_encoding(encoding: TiktokenEncoding, extend_special_tokens?: Record<string, number>): Tiktoken {
  const ranks = ranksOf(encoding);
  if (!ranks) throw new Error("Invalid encoding");
  const encoder = new Tiktoken(ranks.bpe_ranks, { ...ranks.special_tokens, ...extend_special_tokens }, ranks.pat_str);
  encoder.encodingName = encoding;
  return encoder;
}

export function encoding_for_model(model: TiktokenModel, extend_special_tokens?: Record<string, number>): Tiktoken {
  return get_encoding(get_encoding_name_for_model(model), extend_special_tokens);
}

export function get_encoding_name_for_model(model: TiktokenModel): TiktokenEncoding {
  const name = encodingOf(model);
  if (!name) throw new Error(`Invalid model: ${model}`);
  return name;
}
