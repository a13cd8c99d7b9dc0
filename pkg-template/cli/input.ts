// Reading files and standard input as UTF-8. The name `-` is standard input.

import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { TokenizerError } from "../errors.ts";

/** The most of one text that is held, since the engine would refuse more. */
const MAX_TEXT_LENGTH = 256 << 20;

/** Lines that arrived together. */
export interface Lines {
  lines: string[];
  file: string;
  /** The number of the first, from 1. */
  first: number;
}

/** What messages call `file`. */
export function nameOf(file: string): string {
  return file === "-" ? "standard input" : file;
}

/** The refusal of a file that is not UTF-8 text. */
export class NotText extends Error {
  /** What it seems to be instead. */
  readonly content: "binary" | "other encoding";

  constructor(content: NotText["content"], explanation: string) {
    super(`this is not UTF-8 text${explanation}`);
    this.content = content;
  }
}

const notUtf8 = () => new NotText("other encoding", "; convert it first, with iconv for instance");

/** For a call that was given a file's bytes, the only invalid argument is a text that is not UTF-8. */
export const notTextOr = (error: unknown) =>
  (error as TokenizerError).code === "INVALID_ARGUMENT" ? notUtf8() : error;

/** An error that names `file`, without the system's codes and call names. */
export function fileError(file: string, cause: unknown): Error {
  const { errno, code, message } = cause as NodeJS.ErrnoException;
  let reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") reason = notUtf8().message;
  // zlib's numbers are not the system's.
  if (code?.startsWith("Z_")) reason = `the gzipped data is damaged or cut short (${message})`;
  return new Error(`${nameOf(file)}: ${reason}`, { cause });
}

/** Whether the bytes start with UTF-16's byte-order mark, or with Latin text that has a NUL beside each letter. */
function looksLikeUtf16(bytes: Uint8Array): boolean {
  if (bytes[0] + bytes[1] === 0xff + 0xfe) return true;
  const head = bytes.subarray(0, 512);
  if (!head.includes(0)) return false;
  const [even, odd] = [0, 1].map((side) => head.filter((byte, at) => byte === 0 && at % 2 === side).length);
  return head.length >= 4 && Math.max(even, odd) > head.length / 4 && Math.min(even, odd) === 0;
}

/** Refuses bytes from `offset` in a file that are no text, though they may be valid UTF-8. A pipe may hold NULs. */
export function checkText(file: string, bytes: Buffer, offset: number): void {
  const advice = "convert it first: iconv -f UTF-16 -t UTF-8";
  if (offset === 0 && looksLikeUtf16(bytes)) throw new NotText("other encoding", `, but probably UTF-16; ${advice}`);
  const nul = file === "-" ? -1 : bytes.indexOf(0);
  if (nul < 0) return;
  const cause =
    offset === 0 && isGzip(bytes)
      ? "it is gzipped; unpack it first"
      : `it is probably binary. If it is UTF-16, ${advice}`;
  throw new NotText("binary", `: byte ${offset + nul} is a NUL, so ${cause}`);
}

export const isGzip = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** The text of `file` as it arrives, less any byte-order mark. */
async function* readChunks(file: string, onBytes?: (count: number) => void): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let offset = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 1 << 18 })) {
      onBytes?.(chunk.length);
      checkText(file, chunk, offset);
      offset += chunk.length;
      yield decoder.decode(chunk, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    throw fileError(file, error);
  }
}

function extend(file: string, what: string, text: string, more: string): string {
  if (text.length + more.length > MAX_TEXT_LENGTH) {
    throw new Error(`${nameOf(file)}: ${what} is over ${MAX_TEXT_LENGTH >> 20} MiB; split it`);
  }
  return text + more;
}

export async function readText(file: string): Promise<string> {
  let text = "";
  for await (const chunk of readChunks(file)) text = extend(file, "the text", text, chunk);
  return text;
}

/**
 * The lines of `files`, without their LF or CRLF, in batches of whatever has arrived. So a large
 * file goes thousands of lines at a time, and a line that is typed is answered at once.
 */
export async function* readLines(files: string[], onBytes?: (count: number) => void): AsyncGenerator<Lines> {
  for (const file of files) {
    let unfinished = "";
    let first = 1;
    for await (const chunk of readChunks(file, onBytes)) {
      unfinished = extend(file, `line ${first}`, unfinished, chunk);
      if (!chunk.includes("\n")) continue;
      const lines = unfinished.split(/\r?\n/);
      unfinished = lines.pop() ?? "";
      yield { lines, file, first };
      first += lines.length;
    }
    if (unfinished) yield { lines: [unfinished], file, first };
  }
}
