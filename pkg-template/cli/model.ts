// Opens what `--model` names.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Tokenizer, TokenizerError } from "../index.ts";
import { ENCODINGS, type EncodingName, encodingForModel } from "../openai.ts";
import { UsageError } from "./command.ts";

export const DEFAULT_MODEL = "o200k_base";

export const MODEL_HELP = `A MODEL is a file or folder (spm.model, tokenizer.json), a bundled encoding (cl100k_base),
an OpenAI model's name (gpt-4o), a Hub id (google-bert/bert-base-cased) or a URL.`;

export const MODEL_FLAG = {
  type: "string",
  short: "m",
  value: "MODEL",
  help: "a path, bundled encoding, OpenAI model name or Hub id",
} as const;

/** For the commands that need no `--model`. */
export const OPTIONAL_MODEL_FLAG = { ...MODEL_FLAG, help: `${MODEL_FLAG.help} (${DEFAULT_MODEL})` } as const;

const FILE_NAME = /\.(model|json|txt|tiktoken|bin)$/i;

/** A path that exists comes first, then a name that is bundled, and only then the network. */
export async function openModel(name: string | undefined, options?: object): Promise<Tokenizer> {
  if (!name) throw new UsageError("--model is needed");
  if (name.includes("://")) return Tokenizer.fromPretrained(name, options);
  if (existsSync(name) || FILE_NAME.test(name)) return Tokenizer.fromPretrained(resolve(name), options);
  if (Object.hasOwn(ENCODINGS, name)) return (await ENCODINGS[name as EncodingName]()).default;
  try {
    return await encodingForModel(name);
  } catch (error) {
    if (!(error instanceof TokenizerError && error.code === "UNKNOWN_MODEL")) throw error;
    return Tokenizer.fromPretrained(name, options);
  }
}
