import { checkString, mustBe } from "../check.ts";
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
  /** A folder within the repository, such as a diffusion model's `tokenizer_2`. */
  subfolder?: string;
  /** One file of the repository, such as a `.gguf`, to open by itself. */
  file?: string;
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

export const PRETRAINED_OPTIONS = [
  "revision",
  "subfolder",
  "file",
  "token",
  "fetch",
  "signal",
  "cache",
  "onProgress",
] as const;

export function checkLoading(options: PretrainedOptions): void {
  const { revision, token, signal, cache } = options;
  // Names that git refuses, among them those that would climb out of a URL or a folder.
  if (revision !== undefined && /^$|^[./]|\.\.|[\s\\]/.test(checkString("revision", revision))) {
    throw mustBe("revision", "a branch, a tag or a commit", revision);
  }
  for (const name of ["subfolder", "file"] as const) {
    const path = options[name];
    if (path === undefined) continue;
    const leadsOut = /^[\\/]|(^|[\\/])\.\.([\\/]|$)/.test(checkString(name, path));
    if (leadsOut || (name === "file" && !innerPath({ file: path }))) {
      throw mustBe(name, "a path within the model's folder", path);
    }
  }
  if (token !== undefined) checkString("token", token);
  for (const name of ["fetch", "onProgress"] as const) {
    const callback = options[name];
    if (callback !== undefined && typeof callback !== "function") throw mustBe(name, "a function", callback);
  }
  if (signal !== undefined && typeof signal?.addEventListener !== "function") {
    throw mustBe("signal", "an AbortSignal", signal);
  }
  if (cache === "" || !["undefined", "boolean", "string"].includes(typeof cache)) {
    throw mustBe("cache", "true, false or a name", cache);
  }
}

/** The path that `subfolder` and `file` make together, with single slashes and none at its ends. */
export function innerPath({ subfolder = "", file = "" }: PretrainedOptions): string {
  const names = `${subfolder}/${file}`.split(/[\\/]/);
  return names.filter((name) => name !== "" && name !== ".").join("/");
}

export function checkAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new TokenizerError("ABORTED", "loading was aborted", { cause: signal.reason });
}
