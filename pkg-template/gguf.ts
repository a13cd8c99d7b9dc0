// Finds the head of a GGUF file: the few megabytes of metadata that come before a model's weights.

import { call, engine, writeFiles } from "./bridge.ts";

/** How much of a file is read at a time. Most heads have 1 to 16 MB. */
export const HEAD_STEP = 4 << 20;

/** So many bytes tell a GGUF file: its magic, and a version that no text could be. */
export const MARK_BYTES = 6;

export const isGguf = (start: Uint8Array) => [71, 71, 85, 70].every((byte, i) => start[i] === byte) && start[5] === 0;

/** The file of a split model that has its metadata, given any of them. Other names stay as they are. */
export const firstPart = (name: string) => name.replace(/-\d{5}(?=-of-\d{5}\.gguf($|[?#]))/, "-00001");

/** The head within `start`, or undefined if it goes on. What is damaged is given whole, for opening to refuse. */
export function headIn(start: Uint8Array): Uint8Array | undefined {
  const allowed = start.subarray(0, engine().maxFileBytes());
  const length = call((engine) => engine.ggufHeadLength(writeFiles([allowed])));
  return length === undefined ? undefined : start.subarray(0, length);
}

/** The head of a GGUF file, whose first bytes `read` gives. */
export function readHead(read: (length: number) => Uint8Array): Uint8Array {
  for (let length = HEAD_STEP; ; length *= 2) {
    const start = read(length);
    const head = headIn(start);
    if (head || start.length < length) return head ?? start;
  }
}
