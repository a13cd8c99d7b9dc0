// Decides between the cache and the network. A cache that cannot be read or written is no error.

import { TokenizerError } from "../errors.ts";
import { download } from "./download.ts";
import { type Files, type Gather, SINGLE_FILE } from "./folder.ts";
import { host } from "./host.ts";
import type { PretrainedOptions } from "./options.ts";
import type { Remote } from "./remote.ts";
import { filesOf, packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.ts";
import { withoutSignature } from "./url.ts";

const COMMIT = /^[0-9a-f]{40}$/;

/**
 * Whether the server has said nothing of the model itself: it could not be reached, a sign-in page answered for it,
 * or it no longer takes the token, and so calls a private model missing.
 */
const isOutage = (error: unknown) =>
  error instanceof TokenizerError &&
  (["NETWORK", "INVALID_FILE", "UNAUTHORIZED"].includes(error.code) || error.option === "token");

/** Parses the newest files of `remote` that can be had, and then caches them. */
export async function openRemote<T>(
  remote: Remote,
  options: PretrainedOptions,
  gather: Gather,
  parse: (files: Files) => T,
): Promise<T> {
  const { model } = remote;
  const isCached = options.cache !== false && remote.isHttp;
  const key = withoutSignature(remote.url(SINGLE_FILE));
  const entry = isCached
    ? host.cacheEntry(key, typeof options.cache === "string" ? options.cache : undefined)
    : undefined;
  const cached = await entry
    ?.read()
    .then(unpackSnapshot)
    .catch(() => undefined);
  const pythonCopy = isCached && !cached && model ? host.pythonSnapshot(model) : undefined;

  async function openWithoutNetwork(failure: unknown): Promise<T> {
    if (cached) return parse(filesOf(cached));
    if (!pythonCopy) throw failure;
    return parse(await gather(pythonCopy).catch(() => Promise.reject(failure)));
  }

  async function openCurrent(reusable: Snapshot | undefined): Promise<T> {
    let current: Snapshot;
    try {
      current = await download(remote, gather, options, { cached: reusable, hasCopy: !!(reusable ?? pythonCopy) });
    } catch (error) {
      if (isOutage(error) && reusable === cached) return openWithoutNetwork(error);
      throw error;
    }
    const reused = [...current].filter(([name, file]) => reusable?.get(name) === file).length;
    let parsed: T;
    try {
      parsed = parse(filesOf(current));
    } catch (error) {
      // The files parsed when they were cached, so the cache may have been damaged since.
      if (reused > 0 && (error as TokenizerError).code === "INVALID_FILE") return openCurrent(undefined);
      throw error;
    }
    const isUnchanged = reused === current.size && reused === reusable?.size;
    if (!isUnchanged) await entry?.write(packSnapshot(current)).catch(() => {});
    return parsed;
  }

  if (remote.hub.offline && remote.isOnHub) {
    const problem = `${remote.address(SINGLE_FILE)} is not in the cache, and ${remote.hub.offline} is set`;
    return openWithoutNetwork(new TokenizerError("NETWORK", `${problem}; unset it to download`));
  }
  if (cached && COMMIT.test(model?.revision ?? "")) {
    try {
      return parse(filesOf(cached));
    } catch {
      // The entry is damaged, or these options need a file that it lacks.
    }
  }
  return openCurrent(cached);
}
