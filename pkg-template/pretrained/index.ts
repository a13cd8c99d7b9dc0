// Finds a tokenizer's files on the Hub, at a URL or on disk, and hands them to a parser.

import { checkOptions, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { firstPart } from "../gguf.ts";
import { closedModelAdvice } from "../models.ts";
import { READ_OPTIONS } from "../tokenizer/open.ts";
import type { ReadOptions } from "../types.ts";
import { openRemote } from "./cache.ts";
import type { LocalFolder } from "./environment.ts";
import { type Files, type Folder, type Gather, SINGLE_FILE } from "./folder.ts";
import { host } from "./host.ts";
import { gather } from "./layout.ts";
import { checkAborted, checkLoading, innerPath, PRETRAINED_OPTIONS, type PretrainedOptions } from "./options.ts";
import { remoteAt } from "./remote.ts";

export type { PretrainedOptions, Progress } from "./options.ts";

/** The two ways to make something of what was found. */
export interface Parser<T> {
  from(content: Uint8Array, options: ReadOptions): T;
  fromFiles(files: Files, options: ReadOptions): T;
}

/** Reads the files at `where`, and parses them. Only files that parse are cached. */
export async function loadPretrained<T>(
  where: string | URL,
  given: (PretrainedOptions & ReadOptions) | undefined,
  parser: Parser<T>,
): Promise<T> {
  if (typeName(where) !== "URL" && (typeof where !== "string" || where === "")) {
    throw mustBe("the tokenizer to load", "a Hub id, a URL or a path", where);
  }
  const options = checkOptions(given, [...PRETRAINED_OPTIONS, ...READ_OPTIONS]);
  const reading: ReadOptions = Object.fromEntries(READ_OPTIONS.map((name) => [name, options[name]]));
  checkLoading(options);
  checkAborted(options.signal);
  const gatherFiles: Gather = (folder) => gather(folder, reading);

  const file = options.file && firstPart(options.file);
  const place = host.locate(firstPart(String(where)), innerPath({ ...options, file }));
  const source =
    typeof place === "string" || "href" in place ? remoteAt(place, host.hubSettings(), { ...options, file }) : place;
  const model = "url" in source ? source.model : undefined;
  if (options.revision !== undefined && !model) {
    const problem = "revision applies only to a Hub id, such as google-bert/bert-base-cased";
    throw new TokenizerError("INVALID_ARGUMENT", problem, { option: "revision", namesOption: true });
  }
  // With an owner, such a name may be someone's repository.
  const advice = model && !model.id.includes("/") && closedModelAdvice(model.id);
  if (advice) throw new TokenizerError("UNKNOWN_MODEL", advice);

  const parse = (files: Files) => parseFrom(source, files, parser, reading);
  return "url" in source ? openRemote(source, options, gatherFiles, parse) : parse(await settled(source, gatherFiles));
}

/** Reads again if a save has come between two of the files. */
async function settled(folder: LocalFolder, gatherFiles: Gather): Promise<Files> {
  for (let tries = 0; tries < 100; tries++) {
    const files = gatherFiles(folder);
    await files.catch(() => {});
    if (!folder.hasChanged()) return files;
  }
  throw new TokenizerError("IO", `cannot read ${folder.address(SINGLE_FILE)}, whose files keep changing`);
}

/** A parser knows only the names of files, so their whole address is added to its complaints. */
function parseFrom<T>(source: Pick<Folder, "address">, files: Files, parser: Parser<T>, options: ReadOptions): T {
  try {
    return SINGLE_FILE in files ? parser.from(files[SINGLE_FILE], options) : parser.fromFiles(files, options);
  } catch (error) {
    if (!(error instanceof TokenizerError)) throw error;
    const { code, option, message, reason } = error;
    const file = source.address(SINGLE_FILE in files ? SINGLE_FILE : (error.file ?? SINGLE_FILE));
    throw new TokenizerError(code, reason, { file, option, namesOption: message.endsWith(reason), cause: error });
  }
}

/** Puts `files`, which hold the chat `templates`, in the place of any tokenizer in a folder on disk. */
export async function saveFiles(folder: string | URL, files: Files, templates: string[]): Promise<void> {
  if (typeName(folder) !== "URL" && (typeof folder !== "string" || folder === "")) {
    throw mustBe("the folder", "a path", folder);
  }
  return host.save(String(folder), files, templates);
}
