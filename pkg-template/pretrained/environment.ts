import type { Files, Folder } from "./folder.ts";

export const DEFAULT_ENDPOINT = "https://huggingface.co";

/** One model's place in the cache. */
export interface CacheEntry {
  /** Rejects if nothing is there. */
  read(): Promise<Uint8Array>;
  /** Replaces the entry whole, or leaves it as it was. */
  write(content: Uint8Array<ArrayBuffer>): Promise<void>;
}

/** What the user has told Hugging Face's own tools. */
export interface HubSettings {
  endpoint: string;
  token?: string;
  /** The variable that forbids requests, if one is set. */
  offline?: string;
  /** The seconds that a server may be silent, when there is a cached copy and when there is none. */
  etagTimeout?: number;
  downloadTimeout?: number;
}

/** A folder on disk, which another program may save to while it is read. */
export interface LocalFolder extends Folder {
  /** Whether any file that was asked for since the last call is no longer what it was. */
  hasChanged(): boolean;
}

/** What loading and saving need from the runtime: host.ts in browsers and on the edge, host.node.ts in Node. */
export interface Host {
  /** For a path on disk, its folder or the `inner` path below it. Otherwise a Hub id or an absolute URL. */
  locate(where: string, inner: string): LocalFolder | string | URL;
  hubSettings(): HubSettings;
  /** `name` is the caller's choice of cache. */
  cacheEntry(url: URL, name?: string): CacheEntry;
  /** The copy of a Hub model that Python's libraries have downloaded, if there is one. */
  pythonSnapshot(model: { id: string; revision: string; path: string }): Folder | undefined;
  /** `templates` are the chat templates that the files hold. */
  save(folder: string, files: Files, templates: string[]): Promise<void>;
}
