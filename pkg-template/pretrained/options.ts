import { checkOptions, checkString, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";

/** How far the download of one file has come. */
export interface Progress {
  /** The file's name, such as `tokenizer.json`. */
  file: string;
  /** Bytes received so far. */
  loaded: number;
  /** Bytes in all, if the server says. The last report of a file always has it. */
  total: number | undefined;
}

/** How `fromPretrained` downloads and caches. */
export interface PretrainedOptions {
  /** A branch, tag or commit of a Hub model. The default is `main`. */
  revision?: string;
  /** A Hub access token, for private and gated models. Only the Hub receives it. In Node, `HF_TOKEN` by default. */
  token?: string;
  /** Makes the requests in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Stops the load, which then fails with the code `ABORTED`. */
  signal?: AbortSignal;
  /** `false` neither reads nor writes the cache. A string names its folder in Node, or its Cache in a browser. */
  cache?: boolean | string;
  /** Called as bytes arrive. Files that come from the cache are not reported. */
  onProgress?: (progress: Progress) => void;
}

export const PRETRAINED_OPTIONS = ["revision", "token", "fetch", "signal", "cache", "onProgress"] as const;

export function readOptions(given: PretrainedOptions | undefined): PretrainedOptions {
  const options = checkOptions(given, PRETRAINED_OPTIONS);
  const { revision, token, signal, cache } = options;
  // Names that git refuses, among them those that would climb out of a URL or a folder.
  if (revision !== undefined && /^$|^[./]|\.\.|[\s\\]/.test(checkString("revision", revision))) {
    throw mustBe("revision", "a branch, a tag or a commit", revision);
  }
  if (token !== undefined) checkString("token", token);
  for (const name of ["fetch", "onProgress"] as const) {
    const callback = options[name];
    if (callback !== undefined && typeof callback !== "function") throw mustBe(name, "a function", callback);
  }
  if (signal !== undefined && typeName(signal) !== "AbortSignal") throw mustBe("signal", "an AbortSignal", signal);
  if (cache === "" || !["undefined", "boolean", "string"].includes(typeof cache)) {
    throw mustBe("cache", "true, false or a name", cache);
  }
  return options;
}

export function checkAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new TokenizerError("ABORTED", "loading was aborted", { cause: signal.reason });
}
