// Which encoding each of OpenAI's models uses, as tiktoken 0.14 has it.

import { checkString } from "./check.ts";
import { TokenizerError } from "./errors.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** The name of a bundled encoding, which is also its entry: `subword/o200k_base`. */
export type EncodingName = "o200k_base" | "o200k_harmony" | "cl100k_base" | "p50k_base" | "p50k_edit" | "r50k_base";

/** @internal Each import is spelled out, so that bundlers give every encoding a chunk of its own. */
export const ENCODINGS: Record<EncodingName, () => Promise<{ default: Tokenizer }>> = {
  o200k_base: () => import("./encodings/o200k_base.ts"),
  o200k_harmony: () => import("./encodings/o200k_harmony.ts"),
  cl100k_base: () => import("./encodings/cl100k_base.ts"),
  p50k_base: () => import("./encodings/p50k_base.ts"),
  p50k_edit: () => import("./encodings/p50k_edit.ts"),
  r50k_base: () => import("./encodings/r50k_base.ts"),
};

/** The first match wins. A pattern with no `$` also takes dated and fine-tuned versions. */
const MODELS: [RegExp, EncodingName][] = [
  [/^(o1|o3|o4-mini|gpt-4o|gpt-4\.1)(-|$)/, "o200k_base"],
  [/^(gpt-5|gpt-4\.5-|chatgpt-4o-|ft:gpt-4o)/, "o200k_base"],
  [/^gpt-oss-/, "o200k_harmony"],
  [/^(gpt-4|gpt-3\.5-turbo|gpt-35-turbo)(-|$)/, "cl100k_base"],
  [/^(gpt-3\.5|davinci-002|babbage-002|text-embedding-(ada-002|3-small|3-large))$/, "cl100k_base"],
  [/^ft:(gpt-4|gpt-3\.5-turbo|davinci-002|babbage-002)/, "cl100k_base"],
  [/^(text-davinci-00[23]|code-(davinci|cushman)-00[12]|(davinci|cushman)-codex)$/, "p50k_base"],
  [/^(text|code)-davinci-edit-001$/, "p50k_edit"],
  [/^(davinci|curie|babbage|ada|gpt-?2)$/, "r50k_base"],
  [/^text-(similarity-)?(davinci|curie|babbage|ada)-001$/, "r50k_base"],
  [/^(text-search-(davinci|curie|babbage|ada)-doc|code-search-(babbage|ada)-code)-001$/, "r50k_base"],
];

/** The name of the encoding that an OpenAI model uses. An unknown model is an error, never a guess. */
export function encodingNameForModel(model: string): EncodingName {
  checkString("the model", model);
  const match = MODELS.find(([pattern]) => pattern.test(model));
  if (match) return match[1];
  throw new TokenizerError(
    "UNKNOWN_MODEL",
    `no encoding is known for the model ${JSON.stringify(model.slice(0, 100))}; import one by name, such as ` +
      "subword/o200k_base, or use Tokenizer.fromPretrained for a model that is not OpenAI's",
  );
}

/** The tokenizer of an OpenAI model, such as `gpt-4o`. Only that model's encoding is imported. */
export async function encodingForModel(model: string): Promise<Tokenizer> {
  return (await ENCODINGS[encodingNameForModel(model)]()).default;
}
