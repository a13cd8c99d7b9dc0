// Finds a tokenizer's files on the Hub, at a URL or on disk, and hands them to a parser.

import { mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { openRemote } from "./cache.ts";
import { host } from "./host.ts";
import { type Files, type Folder, gather, SINGLE_FILE } from "./layout.ts";
import { checkAborted, type PretrainedOptions, readOptions } from "./options.ts";
import { type Remote, remoteAt } from "./remote.ts";

export { PRETRAINED_OPTIONS, type PretrainedOptions, type Progress } from "./options.ts";

/** The two ways to make something of what was found. */
export interface Parser<T> {
  file(content: Uint8Array): T;
  folder(files: Files): T;
}

/** Reads the files at `where`, and parses them. Only files that parse are cached. */
export async function loadPretrained<T>(
  where: string | URL,
  given: PretrainedOptions | undefined,
  parser: Parser<T>,
): Promise<T> {
  if (typeName(where) !== "URL" && (typeof where !== "string" || where === "")) {
    throw mustBe("the tokenizer to load", "a Hub id, a URL or a path", where);
  }
  const options = readOptions(given);
  checkAborted(options.signal);

  const place = host.locate(String(where));
  const source: Folder | Remote = typeof place === "string" ? remoteAt(place, options) : place;
  if (options.revision !== undefined && !("model" in source && source.model)) {
    throw new TokenizerError(
      "INVALID_ARGUMENT",
      "revision applies only to a Hub id, such as google-bert/bert-base-cased",
    );
  }
  const parse = (files: Files) => parseFrom(source, files, parser);
  return "request" in source ? openRemote(source, options, parse) : parse(await gather(source));
}

/** A parser knows only the names of files, so their whole address is added to its complaints. */
function parseFrom<T>(source: Pick<Folder, "address">, files: Files, parser: Parser<T>): T {
  try {
    return SINGLE_FILE in files ? parser.file(files[SINGLE_FILE]) : parser.folder(files);
  } catch (error) {
    if (!(error instanceof TokenizerError)) throw error;
    const name = Object.keys(files).find((name) => error.message.startsWith(`${name}: `));
    const problem = name ? error.message.slice(name.length + 2) : error.message;
    throw new TokenizerError(error.code, `${source.address(name ?? SINGLE_FILE)}: ${problem}`, { cause: error });
  }
}

/** Writes `files` into a folder on disk, and removes the older files that would override them. */
export async function saveFiles(folder: string | URL, files: Files): Promise<void> {
  if (typeName(folder) !== "URL" && (typeof folder !== "string" || folder === "")) {
    throw mustBe("the folder", "a path", folder);
  }
  return host.save(String(folder), files);
}
