// Opens what `--model` names.

import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Tokenizer } from "../index.ts";
import { closedModelAdvice, type EncodingName, encodingNameForModel } from "../models.ts";
import { ENCODINGS } from "../openai.ts";
import { loadPretrained } from "../pretrained/index.ts";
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

const FILE_NAME = /\.(model|json|txt|tiktoken|bin|gguf)$/i;

/** OpenAI's open models have repositories under these names, with chat templates. */
const OPENAI_ON_THE_HUB = /^openai\/gpt-oss/;

/** What a tokenizer is opened from: a bundled encoding's name, one file, or the files of a folder. */
export type ModelSource = EncodingName | Uint8Array | Record<string, Uint8Array>;

export interface Model {
  tokenizer: Tokenizer;
  source: ModelSource;
  /** The files on disk that it was read from. */
  paths: string[];
}

/** A path that exists comes first, then a name that is bundled, and only then the network. */
export async function openModel(name: string | undefined, options?: object): Promise<Model> {
  if (!name) throw new UsageError("--model is needed");
  if (name.startsWith("file:")) return load(fileURLToPath(name), options);
  if (name.includes("://")) return load(name, options);
  if (existsSync(name) || FILE_NAME.test(name)) return load(resolve(name), options);
  const source = bundledEncoding(name);
  return source ? { tokenizer: await reopenModel(source), source, paths: [] } : load(name, options);
}

/** Opens a model in another thread. */
export async function reopenModel(source: ModelSource): Promise<Tokenizer> {
  if (typeof source === "string") return (await ENCODINGS[source]()).default;
  return source instanceof Uint8Array ? Tokenizer.from(source) : Tokenizer.fromFiles(source);
}

function bundledEncoding(name: string): EncodingName | undefined {
  if (Object.hasOwn(ENCODINGS, name)) return name as EncodingName;
  if (OPENAI_ON_THE_HUB.test(name)) return;
  try {
    return encodingNameForModel(name);
  } catch (error) {
    // A gateway's name for a closed model is no Hub id.
    if (/^(anthropic|google)\//.test(name) && closedModelAdvice(name)) throw error;
  }
}

function load(where: string, options?: object): Promise<Model> {
  const pathsOf = (names: string[]) => (isAbsolute(where) ? names.map((name) => resolve(where, name)) : []);
  return loadPretrained<Model>(where, options, {
    from: (source, reading) => ({ tokenizer: Tokenizer.from(source, reading), source, paths: pathsOf([""]) }),
    fromFiles: (source, reading) => ({
      tokenizer: Tokenizer.fromFiles(source, reading),
      source,
      paths: pathsOf(Object.keys(source)),
    }),
  });
}
