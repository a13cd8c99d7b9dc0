// Downloads a model's files, reusing each cached one that the server still has unchanged.

import { TokenizerError } from "../errors.ts";
import { type Folder, gather, SINGLE_FILE } from "./layout.ts";
import { checkAborted, type PretrainedOptions } from "./options.ts";
import { networkFailure, type Remote, readBody, refusal } from "./remote.ts";
import type { Download, Snapshot } from "./snapshot.ts";

/** How long a silent server may hold up a load that the cache can serve. */
const REVALIDATION_MS = 10_000;
const FILE_URL = /^(blob|data):|\.(json|txt|model|tiktoken|bin|subword)$/i;
const HTML_PAGE = /^\s*<(!doctype html|html)[\s>]/i;

class Downloader implements Folder {
  readonly snapshot: Snapshot = new Map();
  /** The first answer that was taken for "no such file" but may mean more, to report if nothing is found. */
  doubt: TokenizerError | undefined;
  readonly isFile: boolean;

  readonly #remote: Remote;
  readonly #cached: Snapshot | undefined;
  readonly #signal: AbortSignal;
  readonly #onProgress: PretrainedOptions["onProgress"];

  constructor(remote: Remote, cached: Snapshot | undefined, signal: AbortSignal, { onProgress }: PretrainedOptions) {
    this.#remote = remote;
    this.#cached = cached;
    this.#signal = signal;
    this.#onProgress = onProgress;
    this.isFile = FILE_URL.test(remote.address(SINGLE_FILE)) || cached?.has(SINGLE_FILE) === true;
  }

  address(name: string): string {
    return this.#remote.address(name);
  }

  async read(name: string): Promise<Uint8Array | undefined> {
    const download = (await this.#unchanged(name)) ?? (await this.#download(name));
    if (download) this.snapshot.set(name, download);
    return download?.content;
  }

  /** Only the Hub lists files, and some of its mirrors do not. */
  async list(): Promise<string[]> {
    const response = this.#remote.infoUrl && (await this.#request(this.#remote.infoUrl, { signal: this.#signal }));
    const info = await response?.json().catch(() => undefined);
    return Array.isArray(info?.siblings)
      ? info.siblings.map((file: { rfilename?: string }) => `${file?.rfilename}`)
      : [];
  }

  async #request(url: URL, init: RequestInit): Promise<Response> {
    try {
      return await this.#remote.request(url, init);
    } catch (cause) {
      throw networkFailure(this.address(SINGLE_FILE), cause);
    }
  }

  /** This asks with HEAD, since If-None-Match would need a CORS preflight, which plain file servers fail. */
  async #unchanged(name: string): Promise<Download | undefined> {
    const cached = this.#cached?.get(name);
    if (!cached) return;
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(REVALIDATION_MS)]);
    const { ok, headers } = await this.#request(this.#remote.url(name), { method: "HEAD", signal });
    return ok && cached.etag && headers.get("etag") === cached.etag ? cached : undefined;
  }

  async #download(name: string): Promise<Download | undefined> {
    const response = await this.#request(this.#remote.url(name), { signal: this.#signal });
    if (!response.ok) {
      response.body?.cancel().catch(() => {});
      const isAbsent = response.status === 404 && !/^Re(po|vision)/.test(response.headers.get("x-error-code") ?? "");
      // Object stores answer 403 for a file that is not there.
      if (!isAbsent) this.#refuse(refusal(this.#remote, name, response), response.status === 403);
      return;
    }
    const address = this.address(name);
    const file = name || address.slice(address.lastIndexOf("/") + 1);
    const content = await readBody(response, address, (loaded, total) => {
      this.#signal.throwIfAborted();
      this.#onProgress?.({ file, loaded, total });
    });
    if (!HTML_PAGE.test(new TextDecoder().decode(content.subarray(0, 256)))) {
      return { content, etag: response.headers.get("etag") };
    }
    // The server of a single-page application answers every unknown path with its page.
    const problem = `${address} is an HTML page, not a tokenizer's file; use the address of the raw file`;
    this.#refuse(new TokenizerError("INVALID_FILE", problem), true);
  }

  #refuse(error: TokenizerError, mayMeanAbsent: boolean): void {
    if (!mayMeanAbsent || this.#remote.model) throw error;
    this.doubt ??= error;
  }
}

const isNotFound = (error: unknown) => error instanceof TokenizerError && error.code === "NOT_FOUND";

/** The current files of `remote`. Those that have not changed are `cached`'s own objects. */
export async function download(remote: Remote, cached: Snapshot | undefined, options: PretrainedOptions) {
  const finished = new AbortController();
  const signal = AbortSignal.any([finished.signal, options.signal ?? finished.signal]);
  const downloader = new Downloader(remote, cached, signal, options);
  try {
    await gather(downloader).catch(async (error) => {
      // A URL with no telling end, and no tokenizer below it, may be a file itself.
      if (!isNotFound(error) || downloader.isFile || remote.address(SINGLE_FILE).endsWith("/")) throw error;
      downloader.snapshot.clear();
      if (!(await downloader.read(SINGLE_FILE))) throw error;
    });
    return downloader.snapshot;
  } catch (error) {
    checkAborted(options.signal);
    throw isNotFound(error) ? (downloader.doubt ?? error) : error;
  } finally {
    // One failure stops the other downloads.
    finished.abort();
  }
}
