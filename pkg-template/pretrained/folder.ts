// A place that holds a tokenizer's files: on disk, on the Hub or on any server.

import { TokenizerError } from "../errors.ts";

/** Contents by file name. */
export type Files = Record<string, Uint8Array>;

/** The name of a folder's own path or URL, which may turn out to be a file. */
export const SINGLE_FILE = "";

/** Somewhere to read files from. */
export interface Folder {
  /** A file's path or URL, for messages. */
  address(name: string): string;
  /** A file's content, or undefined if there is no such file. */
  read(name: string): Promise<Uint8Array | undefined>;
  /** The names of the files, where they can be had. This may cost a request, so the usual names are tried first. */
  list(): Promise<string[]>;
  /** Whether to read only `SINGLE_FILE`. */
  readonly isFile: boolean;
}

/** Reads the files that a tokenizer needs. */
export type Gather = (folder: Folder) => Promise<Files>;

/** The one folder within a model's that holds part of its tokenizer. */
export const TEMPLATES_FOLDER = "additional_chat_templates";

/** The engine's limit, repeated here so that a larger file is refused before it is in memory. */
export const MAX_FILE_BYTES = 256 << 20;

export function checkFileSize(address: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new TokenizerError(
    "LIMIT_EXCEEDED",
    `${address} is over ${MAX_FILE_BYTES >> 20} MB, too large for a tokenizer`,
  );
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
