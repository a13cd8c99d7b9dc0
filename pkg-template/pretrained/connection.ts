// The requests of one load. They wait out a busy server, give up on a silent one, and stop together.

import { TokenizerError } from "../errors.ts";
import { checkFileSize, SINGLE_FILE } from "./folder.ts";
import type { PretrainedOptions } from "./options.ts";
import { Received } from "./received.ts";
import { networkFailure, type Remote } from "./remote.ts";

/** In seconds: how long a server may be silent, and how long the retries of one request may wait in all. */
const PATIENCE = { withCopy: { silence: 10, waiting: 2 }, withoutCopy: { silence: 30, waiting: 120 } };
const RETRIES = 3;
/** In seconds. It doubles with each retry. */
const FIRST_WAIT = 0.25;

/** What a request sets beyond the remote's own headers, such as a `range`. */
export interface Request {
  method?: "HEAD";
  headers?: Record<string, string>;
}

const isBusy = ({ status }: Response) => status === 408 || status === 429 || (status >= 500 && status !== 501);

/** The seconds that a busy server asks for, by `Retry-After` or by the Hub's `RateLimit`. */
function askedWait({ headers }: Response): number | undefined {
  const asked = headers.get("retry-after") ?? headers.get("ratelimit")?.match(/\br=0; *t=(\d+)/)?.[1];
  const seconds = asked && (/^[\d.]+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000);
  return seconds && seconds > 0 ? seconds : undefined;
}

/** The size of the file, if the response states it. */
export function statedSize({ headers, type }: Response): number | undefined {
  const size = Number(headers.get("content-length"));
  // A compressed response states the size of what is sent. From another origin, a page cannot see that it is one.
  return size > 0 && !headers.has("content-encoding") && type !== "cors" ? size : undefined;
}

export class Connection {
  readonly #remote: Remote;
  readonly #options: PretrainedOptions;
  readonly #hasCopy: boolean;
  readonly #patience: { silence: number; waiting: number };
  readonly #controller = new AbortController();
  /** Rejects once the connection is closed. A custom `fetch` may ignore its signal, so each wait races this. */
  readonly #closed: Promise<never>;
  #silence: ReturnType<typeof setTimeout> | undefined;
  /** Until when some request is waiting to be retried, which is no silence of the server's. */
  #waitingUntil = 0;

  /** `hasCopy` says that a failure will open a cached copy, so that it is better to fail soon. */
  constructor(remote: Remote, options: PretrainedOptions, hasCopy: boolean) {
    this.#remote = remote;
    this.#options = options;
    this.#hasCopy = hasCopy;
    const usual = hasCopy ? PATIENCE.withCopy : PATIENCE.withoutCopy;
    const { etagTimeout, downloadTimeout } = remote.hub;
    // Users of slow mirrors set both to hours, for first downloads. With a copy at hand, nobody wants that wait.
    const asked = hasCopy ? etagTimeout && Math.min(etagTimeout, usual.silence) : downloadTimeout;
    this.#patience = { ...usual, silence: asked || usual.silence };
    this.#closed = new Promise((_, reject) => this.#controller.signal.addEventListener("abort", reject));
    this.#closed.catch(() => {});
    options.signal?.addEventListener("abort", this.close);
    if (options.signal?.aborted) this.close();
    this.#restartSilence();
  }

  /** Stops every request that is under way. */
  readonly close = (): void => {
    clearTimeout(this.#silence);
    this.#options.signal?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };

  get isClosed(): boolean {
    return this.#controller.signal.aborted;
  }

  /** Gives the response to `read`, and does both again after a busy answer or a broken connection. */
  async exchange<T>(url: URL, request: Request, read: (response: Response) => T | Promise<T>): Promise<T> {
    let waited = 0;
    for (let retries = 0; ; retries++) {
      let wait = FIRST_WAIT * 2 ** retries;
      const mayRetry = () => retries < RETRIES && waited + wait <= this.#patience.waiting && this.#remote.isHttp;
      let response: Response | undefined;
      try {
        response = await this.#send(url, request);
        wait = Math.max(wait, askedWait(response) ?? 0);
        if (!isBusy(response) || !mayRetry()) return await read(response);
      } catch (error) {
        const isBroken = error instanceof TokenizerError && error.code === "NETWORK";
        if (!isBroken || this.#hasCopy || this.isClosed || !mayRetry()) throw error;
      } finally {
        response?.body?.cancel().catch(() => {});
      }
      await this.#pause(wait);
      waited += wait;
    }
  }

  /** A response's body, with a report after each part. A GGUF file is cut off after its head. */
  async readBody(response: Response, address: string, report?: (loaded: number) => void): Promise<Uint8Array> {
    // A GGUF file may be of any size, and go by any name but these.
    if (/\.(json|txt|model|tiktoken)$/i.test(address)) checkFileSize(address, statedSize(response) ?? 0);
    const reader = response.body?.getReader();
    const received = new Received();
    try {
      while (reader && !received.head) {
        const { value } = await this.#hear(address, () => reader.read());
        if (!value) break;
        received.add(value);
        if (received.isGguf === false) checkFileSize(address, Math.max(received.length, statedSize(response) ?? 0));
        report?.(received.length);
      }
    } finally {
      reader?.cancel().catch(() => {});
    }
    return received.content();
  }

  #send(url: URL, { method, headers }: Request): Promise<Response> {
    const init = { method, headers: { ...this.#remote.headers, ...headers }, signal: this.#controller.signal };
    return this.#hear(this.#remote.address(SINGLE_FILE), () => (this.#options.fetch ?? fetch)(url.href, init));
  }

  /** Waits for the server's next word. */
  async #hear<T>(address: string, listen: () => Promise<T>): Promise<T> {
    try {
      const heard = await Promise.race([this.#closed, listen()]);
      this.#restartSilence();
      return heard;
    } catch (thrown) {
      // Closing for any other reason reports that reason instead.
      const silence = `the server was silent for ${this.#patience.silence} s`;
      throw networkFailure(address, this.isClosed ? silence : thrown);
    }
  }

  async #pause(seconds: number): Promise<void> {
    this.#waitingUntil = Math.max(this.#waitingUntil, Date.now() + seconds * 1000);
    this.#restartSilence();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const elapsed = new Promise((resolve) => {
      timer = setTimeout(resolve, seconds * 1000);
    });
    await this.#hear(this.#remote.address(SINGLE_FILE), () => elapsed).finally(() => clearTimeout(timer));
  }

  /** One timer serves all requests, since a browser may hold some back until others are done. */
  #restartSilence(): void {
    clearTimeout(this.#silence);
    if (this.isClosed) return;
    const waiting = Math.max(0, this.#waitingUntil - Date.now());
    this.#silence = setTimeout(this.close, Math.min(waiting + this.#patience.silence * 1000, 2 ** 31 - 1));
  }
}
