// Downloads a model's files, reusing each cached one that the server still has unchanged.

import { TokenizerError } from "../errors.ts";
import { HEAD_STEP, headIn, isGguf } from "../gguf.ts";
import { Absences } from "./absences.ts";
import { Connection, statedSize } from "./connection.ts";
import { checkFileSize, concatenate, type Folder, type Gather, MAX_FILE_BYTES, SINGLE_FILE } from "./folder.ts";
import { checkAborted, type PretrainedOptions } from "./options.ts";
import { networkFailure, type Remote, refusal, saysAbsent } from "./remote.ts";
import type { Download, Snapshot } from "./snapshot.ts";

const HTML_PAGE = /^\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body)[\s>]/is;

/** A server marks an ETag as weak, with `W/`, when it compresses the file. */
const bareEtag = (etag: string | null) => etag?.replace(/^W\/|"/g, "");

/** WebKit gives an app's own files the status 0. */
const sendsFile = ({ status }: Response) => status === 200 || status === 203 || status === 0;

function isUnchanged(cached: Download, response: Response): boolean {
  const isSameVersion = !!cached.etag && bareEtag(response.headers.get("etag")) === bareEtag(cached.etag);
  if (isGguf(cached.content)) return (sendsFile(response) || response.status === PARTIAL) && isSameVersion;
  return sendsFile(response) && isSameVersion && (statedSize(response) ?? 0) <= cached.content.length;
}

const headOf = (start: Uint8Array) => (isGguf(start) ? headIn(start) : undefined);

const PARTIAL = 206;
const PAST_THE_END = 416;
const rangeFrom = (start: number) => ({ headers: { range: `bytes=${start}-${start + HEAD_STEP - 1}` } });

class Downloader implements Folder {
  readonly snapshot: Snapshot = new Map();
  readonly absences = new Absences();
  readonly isFile: boolean;

  readonly #remote: Remote;
  readonly #connection: Connection;
  readonly #cached: Snapshot | undefined;
  readonly #onProgress: PretrainedOptions["onProgress"];

  constructor(remote: Remote, connection: Connection, cached: Snapshot | undefined, { onProgress }: PretrainedOptions) {
    this.#remote = remote;
    this.#connection = connection;
    this.#cached = cached;
    this.#onProgress = onProgress;
    this.isFile = remote.isFile || cached?.has(SINGLE_FILE) === true;
  }

  address(name: string): string {
    return this.#remote.address(name);
  }

  async read(name: string): Promise<Uint8Array | undefined> {
    const download = (await this.#revalidate(name)) ?? (await this.#download(name));
    if (download) this.snapshot.set(name, download);
    return download?.content;
  }

  /** Only the Hub lists files, and some of its mirrors do not. Then the cached names are all that is known. */
  async list(): Promise<string[]> {
    const { model } = this.#remote;
    const known = [...(this.#cached?.keys() ?? [])];
    if (!model) return known;
    const address = `the list of the files of ${model.id}`;
    const answer = await this.#connection.exchange<Response | Uint8Array>(model.infoUrl, {}, (response) =>
      response.ok ? this.#connection.readBody(response, address) : response,
    );
    if ("status" in answer) {
      if (saysAbsent(answer) || answer.status === 405 || answer.status === 501) return known;
      throw refusal(this.#remote, address, answer);
    }
    const prefix = model.path && `${model.path}/`;
    try {
      const files: { rfilename: string }[] = JSON.parse(new TextDecoder().decode(answer)).siblings;
      return files.flatMap(({ rfilename }) => (rfilename.startsWith(prefix) ? [rfilename.slice(prefix.length)] : []));
    } catch {
      throw networkFailure(address, "the answer is not such a list");
    }
  }

  /** This asks with HEAD, since If-None-Match would need a CORS preflight, which plain file servers fail. */
  async #revalidate(name: string): Promise<Download | undefined> {
    const cached = this.#cached?.get(name);
    if (!cached?.etag) return;
    return this.#connection.exchange(this.#remote.url(name), { method: "HEAD" }, (response) =>
      isUnchanged(cached, response) ? cached : undefined,
    );
  }

  async #download(name: string): Promise<Download | undefined> {
    const address = this.address(name);
    const cached = this.#cached?.get(name);
    let answer: Download | Response;
    let hasAnswered = false;
    const request = this.#remote.isHttp && /\.gguf$/i.test(address) ? rangeFrom(0) : {};
    try {
      answer = await this.#connection.exchange<Download | Response>(this.#remote.url(name), request, (response) => {
        hasAnswered = true;
        // A URL that is signed for GET refuses HEAD, so this may be the first sight of the ETag.
        if (cached && isUnchanged(cached, response)) return cached;
        if (response.status === PARTIAL && "headers" in request) return this.#receiveInRanges(name, response);
        return sendsFile(response) ? this.#receive(name, response) : response;
      });
    } catch (error) {
      // An extension or an app has no server to say 404: `fetch` itself fails for a missing file.
      if (this.#remote.isHttp || hasAnswered || this.#connection.isClosed) throw error;
      return this.absences.note(name, "failure", error as TokenizerError);
    }
    if ("status" in answer) {
      if (saysAbsent(answer)) return this.absences.note(name, "404");
      const error = refusal(this.#remote, address, answer);
      if (answer.status !== 403 || this.#remote.model) throw error;
      return this.absences.note(name, "403", error);
    }
    if (!HTML_PAGE.test(new TextDecoder().decode(answer.content.subarray(0, 1024)))) return answer;
    const problem = `${address} is an HTML page, not a tokenizer's file; use the address of the raw file`;
    const error = new TokenizerError("INVALID_FILE", problem);
    if (this.#remote.model) throw error;
    return this.absences.note(name, "page", error);
  }

  async #receive(name: string, response: Response): Promise<Download> {
    const address = this.address(name);
    const isCompressed = response.headers.has("content-encoding");
    const stated = isCompressed ? 0 : Number(response.headers.get("content-length"));
    // Only a model's file is so large, and little of that is read.
    const expected = stated > MAX_FILE_BYTES ? 0 : stated;
    const content = await this.#connection.readBody(response, address, (loaded) => {
      if (loaded !== expected) this.#report(name, loaded, loaded < expected ? expected : undefined);
    });
    const size = headOf(content) ? 0 : (statedSize(response) ?? (await this.#askSize(name, response)) ?? 0);
    if (content.length < size) throw networkFailure(address, `it broke off after ${content.length} of ${size} bytes`);
    this.#report(name, content.length, content.length);
    return { content, etag: response.headers.get("etag") };
  }

  /** Asks for one range after another, until they hold a GGUF file's head or the file ends. */
  async #receiveInRanges(name: string, first: Response): Promise<Download> {
    const address = this.address(name);
    const etag = first.headers.get("etag");
    let content = new Uint8Array(0);
    const readRange = (response: Response) => {
      if (response.status === PAST_THE_END) return;
      if (!response.ok) throw refusal(this.#remote, address, response);
      // A page cannot always see this header.
      const start = response.headers.get("content-range")?.match(/\d+/)?.[0] ?? content.length;
      const isNext = response.status === PARTIAL && Number(start) === content.length;
      if (!isNext || bareEtag(response.headers.get("etag")) !== bareEtag(etag)) {
        throw networkFailure(address, "the ranges that came are not of one file");
      }
      return this.#connection.readBody(response, address, (loaded) => this.#report(name, content.length + loaded));
    };
    let head: Uint8Array | undefined;
    let range = await readRange(first);
    while (range?.length) {
      content = concatenate([content, range]);
      head = headOf(content);
      if (head) break;
      checkFileSize(address, content.length);
      range = await this.#connection.exchange(this.#remote.url(name), rangeFrom(content.length), readRange);
    }
    head ??= content;
    this.#report(name, head.length, head.length);
    return { content: head, etag };
  }

  #report(name: string, loaded: number, total?: number): void {
    this.#onProgress?.({ file: name || this.address(name).replace(/.*\//, ""), loaded, total });
  }

  /** Half a vocab.txt is a valid one, so a download that stated no size is checked by a second request. */
  async #askSize(name: string, first: Response): Promise<number | undefined> {
    // For another origin, only the browser sees enough to tell.
    if (!this.#remote.isHttp || first.type === "cors") return;
    const url = this.#remote.url(name);
    const headers = { "accept-encoding": "identity" };
    const stated = await this.#connection.exchange(url, { method: "HEAD", headers }, (response) =>
      sendsFile(response) && bareEtag(response.headers.get("etag")) === bareEtag(first.headers.get("etag"))
        ? statedSize(response)
        : undefined,
    );
    const endedByClosing = first.headers.get("connection") === "close" && !first.headers.has("content-length");
    if (stated || !endedByClosing) return stated;
    return this.#connection.exchange(url, {}, async (response) =>
      sendsFile(response) ? (await this.#connection.readBody(response, this.address(name))).length : undefined,
    );
  }
}

const isMissingFile = (error: unknown) =>
  error instanceof TokenizerError && error.code === "NOT_FOUND" && !error.option;

/** The current files of `remote`. Those that have not changed are `cached`'s own objects. */
export async function download(
  remote: Remote,
  gather: Gather,
  options: PretrainedOptions,
  { cached, hasCopy }: { cached: Snapshot | undefined; hasCopy: boolean },
): Promise<Snapshot> {
  const connection = new Connection(remote, options, hasCopy);
  const downloader = new Downloader(remote, connection, cached, options);
  const { snapshot, absences } = downloader;
  try {
    try {
      await gather(downloader);
      absences.check(snapshot, cached);
    } catch (error) {
      // A URL with no telling end, and no tokenizer below it, may be a file itself.
      if (!isMissingFile(error) || downloader.isFile || remote.address(SINGLE_FILE).endsWith("/")) throw error;
      snapshot.clear();
      if (!(await downloader.read(SINGLE_FILE))) throw error;
    }
    return snapshot;
  } catch (error) {
    checkAborted(options.signal);
    throw isMissingFile(error) ? (absences.doubt ?? error) : error;
  } finally {
    // One failure stops the other downloads.
    connection.close();
  }
}
