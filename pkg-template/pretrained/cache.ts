// Decides between the cache and the network. A cache that cannot be read or written is no error.

import { TokenizerError } from "../errors.ts";
import { download } from "./download.ts";
import { host } from "./host.ts";
import { type Files, gather, SINGLE_FILE } from "./layout.ts";
import type { PretrainedOptions } from "./options.ts";
import type { Remote } from "./remote.ts";
import { filesOf, packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.ts";

const COMMIT = /^[0-9a-f]{40}$/;

/** The server could not be reached, or something else answered for it, such as a Wi-Fi sign-in page. */
const isOutage = (error: unknown) =>
  error instanceof TokenizerError && ["NETWORK", "INVALID_FILE"].includes(error.code);

/** Parses the newest files of `remote` that can be had, and then caches them. */
export async function openRemote<T>(
  remote: Remote,
  options: PretrainedOptions,
  parse: (files: Files) => T,
): Promise<T> {
  const url = remote.url(SINGLE_FILE);
  const isCached = options.cache !== false && url.protocol.startsWith("http");
  const entry = isCached
    ? host.cacheEntry(url, typeof options.cache === "string" ? options.cache : undefined)
    : undefined;
  const cached = await entry
    ?.read()
    .then(unpackSnapshot)
    .catch(() => undefined);

  async function openWithoutNetwork(failure: unknown): Promise<T> {
    if (cached) return parse(filesOf(cached));
    const folder = entry && remote.model && host.pythonSnapshot(remote.model.id, remote.model.revision);
    if (!folder) throw failure;
    return parse(await gather(folder).catch(() => Promise.reject(failure)));
  }

  const isOffline = host.hubSettings().offline && remote.isOnHub;
  const isPinned = cached && COMMIT.test(remote.model?.revision ?? "");
  if (isOffline || isPinned) {
    const problem = `${remote.address(SINGLE_FILE)} is not in the cache, and HF_HUB_OFFLINE is set; unset it to download`;
    return openWithoutNetwork(new TokenizerError("NETWORK", problem));
  }

  async function openCurrent(reusable: Snapshot | undefined): Promise<T> {
    let current: Snapshot;
    try {
      current = await download(remote, reusable, options);
    } catch (error) {
      if (isOutage(error)) return openWithoutNetwork(error);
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
  return openCurrent(cached);
}
