// Hands files to the engine, which tells their formats apart.

import { call, writeFiles } from "../bridge.ts";
import { checkBoolean, checkInteger, checkOptions, checkString, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { isGguf, readHead } from "../gguf.ts";
import type { ReadOptions } from "../types.ts";

export const READ_OPTIONS = ["lowercase", "pattern", "specialTokens", "model", "config"] as const;

/** Opens one file, or the object that a JSON file parses to. */
export function openFile(source: unknown, options?: ReadOptions): number {
  return open([contentOf("the source", source)], undefined, options);
}

/** Opens the files of a model's folder. */
export function openFiles(files: unknown, options?: ReadOptions): number {
  const entries = entriesOf("files", "an object of contents by file name", files);
  const [names, contents] = [entries.map(([name]) => name), entries.map(([name, file]) => contentOf(name, file))];
  return open(contents, names, options);
}

function open(contents: (Uint8Array | string)[], names: string[] | undefined, options?: ReadOptions): number {
  const { lowercase, pattern, specialTokens, model, config } = checkOptions(options, READ_OPTIONS);
  if (lowercase !== undefined) checkBoolean("lowercase", lowercase);
  if (pattern !== undefined) checkString("pattern", pattern);
  if (model !== undefined) checkString("model", model);
  const specials =
    specialTokens === undefined ? undefined : entriesOf("specialTokens", "an object of ids by token", specialTokens);
  const spellings = specials?.map(([token]) => token);
  const ids = Uint32Array.from(specials ?? [], ([token, id]) => checkInteger(`the id of ${token}`, id));
  const keys = configText(config);
  const files = contents.map(withoutWeights);
  return call((engine) => engine.open(writeFiles(files), names, lowercase, pattern, model, spellings, ids, keys));
}

const withoutWeights = (file: Uint8Array | string) =>
  typeof file !== "string" && isGguf(file) ? readHead((length) => file.subarray(0, length)) : file;

/** The option `config` as JSON. */
export function configText(config: unknown): string | undefined {
  if (config === undefined) return undefined;
  entriesOf("config", "an object of keys of tokenizer_config.json", config);
  return contentOf("config", config) as string;
}

function entriesOf(name: string, wanted: string, value: unknown): [string, unknown][] {
  if (typeName(value) !== "Object") throw mustBe(name, wanted, value);
  return Object.entries(value as object);
}

function contentOf(name: string, source: unknown): Uint8Array | string {
  if (typeof source === "string") return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const type = typeName(source);
  if (type === "ArrayBuffer" || type === "SharedArrayBuffer") return new Uint8Array(source as ArrayBuffer);
  if (type !== "Object") throw mustBe(name, "a file's bytes, its text or its parsed JSON", source);
  try {
    return JSON.stringify(source);
  } catch (cause) {
    throw new TokenizerError("INVALID_ARGUMENT", `${name} is not plain JSON (${cause})`, { cause });
  }
}
