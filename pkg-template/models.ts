// Which encoding each of OpenAI's models uses, as tiktoken 0.14 has it.

import { checkString } from "./check.ts";
import { TokenizerError } from "./errors.ts";

/** The name of a bundled encoding, which is also its entry: `subword/o200k_base`. */
export type EncodingName = "o200k_base" | "o200k_harmony" | "cl100k_base" | "p50k_base" | "p50k_edit" | "r50k_base";

/** The first match wins. A pattern with no `$` also takes dated versions. */
const MODELS: [RegExp, EncodingName][] = [
  [/^(o1|o3|o4-mini|gpt-4o|gpt-4\.1)(-|$)/, "o200k_base"],
  [/^(gpt-5|gpt-4\.5-|chatgpt-4o-)/, "o200k_base"],
  [/^gpt-oss-/, "o200k_harmony"],
  [/^(gpt-4|gpt-3\.5-turbo|gpt-35-turbo)(-|$)/, "cl100k_base"],
  [/^(gpt-3\.5|davinci-002|babbage-002|text-embedding-(ada-002|3-small|3-large))$/, "cl100k_base"],
  [/^(text-davinci-00[23]|code-(davinci|cushman)-00[12]|(davinci|cushman)-codex)$/, "p50k_base"],
  [/^(text|code)-davinci-edit-001$/, "p50k_edit"],
  [/^(davinci|curie|babbage|ada|gpt-?2)$/, "r50k_base"],
  [/^text-(similarity-)?(davinci|curie|babbage|ada)-001$/, "r50k_base"],
  [/^(text-search-(davinci|curie|babbage|ada)-doc|code-search-(babbage|ada)-code)-001$/, "r50k_base"],
];

/** `ft:gpt-4.1:acme::x`, the older `curie:ft-acme` and a gateway's `openai/gpt-5` each use their base's encoding. */
export function baseModel(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/^((openai|azure)\/)?(ft:)?/, "")
    .split(":")[0];
}

/** For a model whose tokenizer is not published, why no count of ours would be exact, and what to use. */
export function closedModelAdvice(model: string): string | undefined {
  const family = /(?:^|[./])(claude|gemini)(?![a-z])/i.exec(model)?.[1].toLowerCase();
  if (!family) return;
  const [maker, call] = family === "claude" ? ["Anthropic", "messages.countTokens"] : ["Google", "models.countTokens"];
  const name = JSON.stringify(model.slice(0, 100));
  return `${maker} publishes no tokenizer for ${name}, so no count made here is exact; use ${call} of ${maker}'s API`;
}

/** The encoding of an OpenAI model, if its name is known. */
export const knownEncoding = (model: string) => MODELS.find(([pattern]) => pattern.test(baseModel(model)))?.[1];

/** The name of the encoding that an OpenAI model uses. An unknown model is an error, never a guess. */
export function encodingNameForModel(model: string): EncodingName {
  const known = knownEncoding(checkString("the model", model));
  if (known) return known;
  throw new TokenizerError(
    "UNKNOWN_MODEL",
    closedModelAdvice(model) ??
      `no encoding is known for the model ${JSON.stringify(model.slice(0, 100))}; import one by name, such as ` +
        "subword/o200k_base, or use Tokenizer.fromPretrained for a model that is not OpenAI's",
  );
}
