import type { Files, Folder } from "./layout.ts";

export const DEFAULT_ENDPOINT = "https://huggingface.co";

/** One model's place in the cache. */
export interface CacheEntry {
  /** Rejects if nothing is there. */
  read(): Promise<Uint8Array>;
  /** Replaces the entry whole, or leaves it as it was. */
  write(content: Uint8Array<ArrayBuffer>): Promise<void>;
}

/** What loading and saving need from the runtime: host.ts in browsers and on the edge, host.node.ts in Node. */
export interface Host {
  /** A path's folder on disk; otherwise a Hub id or an absolute URL. */
  locate(where: string): Folder | string;
  hubSettings(): { endpoint: string; token?: string; offline?: boolean };
  /** `name` is the caller's choice of cache. */
  cacheEntry(url: URL, name?: string): CacheEntry;
  /** The copy of a Hub model that Python's libraries have downloaded, if there is one. */
  pythonSnapshot(id: string, revision: string): Folder | undefined;
  save(folder: string, files: Files): Promise<void>;
}
