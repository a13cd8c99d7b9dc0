// A model on the Hub or at a URL: its addresses, its requests, and what their failures mean.

import { TokenizerError } from "../errors.ts";
import { host } from "./host.ts";
import { checkFileSize, SINGLE_FILE } from "./layout.ts";
import type { PretrainedOptions } from "./options.ts";

const HUB_ID = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const PATH_HINT = 'a path must be absolute or start with "./"';

/** A folder or file on a server. */
export interface Remote {
  readonly isOnHub: boolean;
  /** Its id, if it was named by one. */
  readonly model?: { id: string; revision: string };
  /** Where the Hub describes it. */
  readonly infoUrl?: URL;
  url(name: string): URL;
  /** A file's URL for messages: without the query, which may hold a signature. */
  address(name: string): string;
  request(url: URL, init: RequestInit): Promise<Response>;
}

/** `where` is a Hub id or an absolute URL. */
export function remoteAt(where: string, options: PretrainedOptions): Remote {
  const hub = host.hubSettings();
  const { origin } = parseUrl(hub.endpoint, "HF_ENDPOINT");
  const model = HUB_ID.test(where) ? { id: where, revision: options.revision ?? "main" } : undefined;
  const revision = encodeURIComponent(model?.revision ?? "");
  const base = parseUrl(model ? `${hub.endpoint}/${where}/resolve/${revision}/` : where, "the tokenizer to load");

  const isOnHub = base.origin === origin;
  const token = isOnHub ? (options.token ?? hub.token)?.trim() : undefined;
  // `fetch` would refuse it too, but would put it in the message.
  if (token && /[^!-~]/.test(token)) throw new TokenizerError("INVALID_ARGUMENT", "the token has a stray character");
  // `fetch` drops this header when it follows a redirect to another origin.
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

  function url(name: string): URL {
    const file = new URL(base);
    if (name !== SINGLE_FILE)
      file.pathname = `${base.pathname.replace(/\/$/, "")}/${name.replace(/[^/]+/g, encodeURIComponent)}`;
    return file;
  }
  return {
    model,
    isOnHub,
    infoUrl: model && new URL(`${hub.endpoint}/api/models/${where}/revision/${revision}`),
    url,
    address: (name) =>
      url(name)
        .href.replace(/[?#].*/, "")
        .slice(0, 500),
    request: (url, init) => (options.fetch ?? fetch)(url.href, { ...init, headers }),
  };
}

function parseUrl(text: string, name: string): URL {
  if (/^(https?|blob|data):/i.test(text) && URL.canParse(text)) return new URL(text);
  const wanted = name === "HF_ENDPOINT" ? "a URL" : `a Hub id or a URL; ${PATH_HINT}`;
  throw new TokenizerError("INVALID_ARGUMENT", `${name}, ${JSON.stringify(text.slice(0, 200))}, is not ${wanted}`);
}

/** Why a server did not send a file. */
export function refusal({ model, address }: Remote, name: string, { status, headers }: Response): TokenizerError {
  const reason = headers.get("x-error-code");
  if (model && reason === "RevisionNotFound") {
    return new TokenizerError("NOT_FOUND", `${model.id} has no revision "${model.revision}"`);
  }
  if (status === 401 && headers.get("x-error-message") === "Invalid credentials in Authorization header") {
    return new TokenizerError("UNAUTHORIZED", "the Hub does not accept the token; check `token` or HF_TOKEN");
  }
  // The Hub keeps private models secret: without a token, a missing one is a plain 401 as well.
  if (model && (reason === "RepoNotFound" || (status === 401 && !reason))) {
    const advice = `check its spelling, or pass a token if it is private or gated (${PATH_HINT})`;
    return new TokenizerError("NOT_FOUND", `the model ${model.id} was not found on the Hub; ${advice}`);
  }
  if (model && reason === "GatedRepo") {
    const advice = "accept its terms on its Hub page, then pass your access token as `token` or HF_TOKEN";
    return new TokenizerError("UNAUTHORIZED", `${model.id} is gated; ${advice}`);
  }
  const answer = `${address(name)} answered HTTP ${status}`;
  if (status === 401 || status === 403) {
    const advice = model
      ? "the model is private, gated or missing; pass a token that can read it as `token` or HF_TOKEN"
      : "`token` goes only to the Hub, so add any other credentials in a custom `fetch`";
    return new TokenizerError("UNAUTHORIZED", `${answer}: ${advice}`);
  }
  return new TokenizerError("NETWORK", `${answer}; try again later`);
}

export function networkFailure(address: string, cause: unknown): TokenizerError {
  // Node says only "fetch failed", and keeps the reason one level down.
  const reason = (cause as Error)?.cause ?? cause;
  return new TokenizerError("NETWORK", `cannot download ${address}; check the network (${reason})`, { cause });
}

/** A response's body, with a report after each part. */
export async function readBody(
  response: Response,
  address: string,
  report: (loaded: number, total: number | undefined) => void,
): Promise<Uint8Array> {
  // A compressed response states the length of what is sent, not of the file.
  const stated = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  checkFileSize(address, stated || 0);
  const reader = response.body?.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let loaded = 0;
  while (reader) {
    const { value } = await reader.read().catch((cause) => Promise.reject(networkFailure(address, cause)));
    if (!value) break;
    parts.push(value);
    loaded += value.length;
    checkFileSize(address, loaded);
    if (loaded !== stated) report(loaded, loaded < stated ? stated : undefined);
  }
  report(loaded, loaded);
  return concatenate(parts);
}

export function concatenate(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}
