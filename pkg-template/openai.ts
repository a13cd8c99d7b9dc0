// The tokenizers of OpenAI's models, by the models' names.

import { type EncodingName, encodingNameForModel } from "./models.ts";
import type { Tokenizer } from "./tokenizer.ts";

export { type EncodingName, encodingNameForModel };

/** @internal Each import is spelled out, so that bundlers give every encoding a chunk of its own. */
export const ENCODINGS: Record<EncodingName, () => Promise<{ default: Tokenizer }>> = {
  o200k_base: () => import("./encodings/o200k_base.ts"),
  o200k_harmony: () => import("./encodings/o200k_harmony.ts"),
  cl100k_base: () => import("./encodings/cl100k_base.ts"),
  p50k_base: () => import("./encodings/p50k_base.ts"),
  p50k_edit: () => import("./encodings/p50k_edit.ts"),
  r50k_base: () => import("./encodings/r50k_base.ts"),
};

/** The tokenizer of an OpenAI model, such as `gpt-4o`. Only that model's encoding is imported. */
export async function encodingForModel(model: string): Promise<Tokenizer> {
  return (await ENCODINGS[encodingNameForModel(model)]()).default;
}
