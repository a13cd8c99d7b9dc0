// A model's downloaded files as one cache entry, so that they are replaced together or not at all.
// The entry is a line of JSON that lists the files, followed by their contents.

import { concatenate, type Files } from "./folder.ts";

/** A downloaded file, and the server's name for that version of it. */
export interface Download {
  content: Uint8Array;
  etag: string | null;
}

export type Snapshot = Map<string, Download>;

type Listing = [name: string, etag: string | null, size: number][];

export function filesOf(snapshot: Snapshot): Files {
  return Object.fromEntries([...snapshot].map(([name, { content }]) => [name, content]));
}

export function packSnapshot(snapshot: Snapshot): Uint8Array<ArrayBuffer> {
  const listing: Listing = [...snapshot].map(([name, { etag, content }]) => [name, etag, content.length]);
  const contents = [...snapshot.values()].map(({ content }) => content);
  return concatenate([new TextEncoder().encode(`${JSON.stringify(listing)}\n`), ...contents]);
}

/** Throws if the entry is damaged. */
export function unpackSnapshot(entry: Uint8Array): Snapshot {
  let end = entry.indexOf(0x0a) + 1;
  const listing: Listing = JSON.parse(new TextDecoder().decode(entry.subarray(0, end)));
  const snapshot: Snapshot = new Map();
  for (const [name, etag, size] of listing) {
    snapshot.set(name, { etag, content: entry.subarray(end, end + size) });
    end += size;
  }
  if (end !== entry.length) throw new RangeError("the cache entry has the wrong length");
  return snapshot;
}
