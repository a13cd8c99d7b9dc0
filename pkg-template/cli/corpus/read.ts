// Reads the inputs of `count` and `dataset` as bytes. No text becomes a string.

import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { constants, createGunzip, gunzipSync } from "node:zlib";
import { checkText, isGzip } from "../input.ts";
import { type Input, JOB_BYTES, MAX_HELD_BYTES } from "./jobs.ts";

const LINE_FEED = 0x0a;

/** How far past a range to look at first for the end of its last line. */
const OVERHANG = 1 << 15;

export function inputAt(file: string, index: number): Input {
  const stats = file === "-" ? undefined : statSync(file);
  if (stats?.isDirectory()) throw new Error("this is a folder; name the files in it");
  return { file, index, size: stats?.isFile() ? stats.size : undefined };
}

export const withoutMark = (bytes: Buffer) =>
  bytes.length >= 3 && bytes.readUIntBE(0, 3) === 0xefbbbf ? bytes.subarray(3) : bytes;

export const tooLong = (what: string) => new Error(`${what} is over ${MAX_HELD_BYTES >> 20} MiB; split it`);

/** The text of a small file. */
export function readWhole(file: string, mayBeGzip: boolean): Buffer {
  const stored = readFileSync(file);
  const bytes = mayBeGzip && isGzip(stored) ? gunzipSync(stored, { maxOutputLength: MAX_HELD_BYTES }) : stored;
  checkText(file, bytes, 0);
  return withoutMark(bytes);
}

/** The content of `file` in blocks, of which all but the last have at least `JOB_BYTES`. */
export async function* readBlocks(
  file: string,
  mayBeGzip: boolean,
  onBytes: (count: number) => void,
): AsyncGenerator<Buffer> {
  const stored = inBlocks(file === "-" ? process.stdin : createReadStream(file, { highWaterMark: JOB_BYTES }));
  try {
    const first = await stored.next();
    const all = (async function* () {
      for (let next = first; !next.done; next = await stored.next()) {
        onBytes(next.value.length);
        yield next.value;
      }
    })();
    if (!mayBeGzip || first.done || !isGzip(first.value)) return yield* all;
    // A failure destroys the last stream, whose reader then throws it.
    const gunzip = createGunzip({ chunkSize: JOB_BYTES });
    yield* inBlocks(pipeline(Readable.from(all, { highWaterMark: 1 }), gunzip, () => {}));
  } finally {
    await stored.return(undefined);
  }
}

async function* inBlocks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, undefined> {
  let [held, size]: [Buffer[], number] = [[], 0];
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < JOB_BYTES) continue;
    yield held.length === 1 ? chunk : Buffer.concat(held);
    [held, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(held);
}

/** The first bytes of a file, as it is stored. */
export const readHead = (file: string) => withFile(file, (descriptor) => readAt(descriptor, Buffer.alloc(1024), 0));

/** The first bytes of what a file holds. */
export function unpackedHead(file: string): Buffer {
  const head = readHead(file);
  return isGzip(head) ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head;
}

function withFile<T>(file: string, work: (descriptor: number) => T): T {
  const descriptor = openSync(file, "r");
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Fills as much of `buffer` as the file has from `position` on. */
function readAt(descriptor: number, buffer: Buffer, position: number): Buffer {
  let size = 0;
  for (let more = 1; more > 0 && size < buffer.length; size += more) {
    more = readSync(descriptor, buffer, size, buffer.length - size, position + size);
  }
  return buffer.subarray(0, size);
}

let reused: Buffer | undefined;

/** The lines that start from `start` up to `end`. They are good until the next call. */
export function readLinesIn(file: string, start: number, end: number): Buffer {
  return withFile(file, (descriptor) => {
    // A line starts after a line feed, so the byte before the range decides for its first.
    const from = Math.max(0, start - 1);
    reused ??= Buffer.allocUnsafeSlow(JOB_BYTES + OVERHANG);
    for (let buffer = reused; ; buffer = Buffer.allocUnsafeSlow(Math.min(4 * buffer.length, MAX_HELD_BYTES))) {
      const bytes = readAt(descriptor, buffer, from);
      const first = start === 0 ? 0 : bytes.indexOf(LINE_FEED) + 1;
      if (start > 0 && (first === 0 || from + first >= end)) return bytes.subarray(0, 0);
      const last = bytes.indexOf(LINE_FEED, end - 1 - from);
      if (last >= 0 || bytes.length < buffer.length) return bytes.subarray(first, last >= 0 ? last + 1 : undefined);
      if (buffer.length === MAX_HELD_BYTES) throw tooLong("a line");
    }
  });
}
