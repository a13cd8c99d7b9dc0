// A model on the Hub or at a URL: its addresses, its credentials, and what a server's refusals mean.

import { TokenizerError } from "../errors.ts";
import type { HubSettings } from "./environment.ts";
import { SINGLE_FILE } from "./folder.ts";
import { innerPath, type PretrainedOptions } from "./options.ts";
import { FILE_PATH, parseUrl, takeCredentials, withoutSecrets } from "./url.ts";

const HUB_ID = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const PATH_HINT = 'a path must be absolute or start with "./"';

/** A folder or file on a server. */
export interface Remote {
  readonly hub: HubSettings;
  readonly isOnHub: boolean;
  /** False for the files of an extension or an app, and for `blob:` and `data:` URLs. */
  readonly isHttp: boolean;
  /** Whether it is known to be one file. */
  readonly isFile: boolean;
  /** The repository, if it was named by its id. `path` leads to the subfolder or file within it. */
  readonly model?: { id: string; revision: string; path: string; infoUrl: URL };
  /** What every request carries. `fetch` drops `authorization` when it follows a redirect to another origin. */
  readonly headers: Record<string, string>;
  url(name: string): URL;
  /** A file's URL for messages: without the query, which may hold a signature. */
  address(name: string): string;
}

/** `where` is a Hub id or an absolute URL. */
export function remoteAt(where: string | URL, hub: HubSettings, options: PretrainedOptions): Remote {
  const endpoint = checkUrl(hub.endpoint, "HF_ENDPOINT", "a URL");
  const endpointCredentials = takeCredentials(endpoint);
  const revision = options.revision ?? "main";
  const path = innerPath(options);
  const id = typeof where === "string" && HUB_ID.test(where) ? where : undefined;
  const root = id
    ? below(endpoint, `${id}/resolve/${encodeURIComponent(revision)}/`)
    : checkUrl(where, "the tokenizer to load", `a Hub id or a URL; ${PATH_HINT}`);
  const credentials = takeCredentials(root);
  const base = path ? below(root, escapePath(options.file ? path : `${path}/`)) : root;

  const isOnHub = base.origin === endpoint.origin;
  const token = isOnHub ? (options.token ?? hub.token)?.trim() : undefined;
  // `fetch` would refuse it too, but would put it in the message.
  if (token && /[^!-~]/.test(token)) throw new TokenizerError("INVALID_ARGUMENT", "the token has a stray character");
  const authorization = credentials ?? (isOnHub ? endpointCredentials : undefined) ?? (token && `Bearer ${token}`);

  const url = (name: string) => (name === SINGLE_FILE ? base : below(base, escapePath(name)));
  const infoUrl = below(endpoint, `api/models/${id}/revision/${encodeURIComponent(revision)}`);
  return {
    hub,
    isOnHub,
    isHttp: /^https?:/.test(base.protocol),
    isFile: options.file !== undefined || /^(blob|data):/.test(base.protocol) || FILE_PATH.test(base.pathname),
    model: id ? { id, revision, path, infoUrl } : undefined,
    headers: authorization ? { authorization } : {},
    url,
    address: (name) =>
      url(name)
        .href.replace(/[?#].*/, "")
        .slice(0, 500),
  };
}

const escapePath = (path: string) => path.replace(/[^/]+/g, encodeURIComponent);

/** The URL of `path` within `folder`, with the folder's query. */
function below(folder: URL, path: string): URL {
  const url = new URL(folder);
  url.pathname = `${folder.pathname.replace(/\/+$/, "")}/${path}`;
  return url;
}

/** A `URL` object comes from the host, which knows the schemes of its own runtime. */
function checkUrl(given: string | URL, name: string, wanted: string): URL {
  if (typeof given !== "string") return new URL(given);
  const url = /^(https?|blob|data):/i.test(given) && parseUrl(given);
  if (url) return url;
  const shown = JSON.stringify(withoutSecrets(given).slice(0, 200));
  throw new TokenizerError("INVALID_ARGUMENT", `${name}, ${shown}, is not ${wanted}`);
}

/** Whether a server says that this one file is missing, and not the whole repository or revision. */
export function saysAbsent({ status, headers }: Response): boolean {
  return status === 404 && !/^(Repo|Revision|Gated)/.test(headers.get("x-error-code") ?? "");
}

/** Why a server did not send what is at `address`. */
export function refusal({ model }: Remote, address: string, { status, headers }: Response): TokenizerError {
  const reason = headers.get("x-error-code");
  if (model && reason === "RevisionNotFound") {
    return new TokenizerError("NOT_FOUND", `${model.id} has no revision "${model.revision}"`, {
      option: "revision",
      namesOption: true,
    });
  }
  if (status === 401 && /^Invalid credentials|expired/i.test(headers.get("x-error-message") ?? "")) {
    return new TokenizerError("UNAUTHORIZED", "the Hub does not accept the token; check `token` or HF_TOKEN");
  }
  // The Hub keeps private models secret: without a token, a missing one is a plain 401 as well.
  if (model && (reason === "RepoNotFound" || (status === 401 && !reason))) {
    const advice = `check its spelling, or pass a token if it is private or gated (${PATH_HINT})`;
    return new TokenizerError("NOT_FOUND", `the model ${model.id} was not found on the Hub; ${advice}`, {
      option: "token",
      namesOption: true,
    });
  }
  if (model && reason === "GatedRepo") {
    const advice = "accept its terms on its Hub page, then pass your access token as `token` or HF_TOKEN";
    return new TokenizerError("UNAUTHORIZED", `${model.id} is gated; ${advice}`);
  }
  const answer = `${address} answered HTTP ${status}`;
  if (status === 401 || status === 403) {
    const advice = model
      ? "the model is private, gated or missing; pass a token that can read it as `token` or HF_TOKEN"
      : "`token` goes only to the Hub, so add any other credentials in a custom `fetch`";
    return new TokenizerError("UNAUTHORIZED", `${answer}: ${advice}`);
  }
  return new TokenizerError("NETWORK", `${answer}; try again later`);
}

export function networkFailure(address: string, thrown: unknown): TokenizerError {
  // Node says only "fetch failed", and keeps the reason one level down.
  const reason = (thrown as Error)?.cause ?? thrown;
  // What was thrown is not passed on, since it may hold the whole URL.
  const cause = Object.assign(new Error(withoutSecrets(`${reason}`)), { code: (reason as { code?: string })?.code });
  return new TokenizerError("NETWORK", `cannot download ${address}; check the network (${cause.message})`, { cause });
}
