// The work of `count` and `dataset`, in jobs that any thread can do in any order.

import type { Part } from "../../tokenizer/parts.ts";

/** A job's text and its ids should stay in the processor's cache, and still outweigh the cost of a message. */
export const JOB_BYTES = 1 << 20;

/** The longest line, and the longest stretch of text without a cut. The engine would refuse more. */
export const MAX_HELD_BYTES = 256 << 20;

export interface Input {
  file: string;
  /** Its place among the command's inputs, since one file may be named twice. */
  index: number;
  /** Undefined for a pipe, which can be read only once, from its start. */
  size: number | undefined;
}

export type Job =
  /** Small files, each a whole text. */
  | { kind: "texts"; inputs: Input[] }
  /** A long text, from one cut to the next. */
  | { kind: "part"; input: Input; part: Part<Uint8Array> }
  /** The next bytes of a long text that has no cuts. Only the main thread takes these, in order. */
  | { kind: "stream"; input: Input; bytes: Uint8Array; isLast: boolean }
  /** The JSON Lines that start within a range of a file. */
  | { kind: "range"; input: Input; start: number; end: number }
  /** Whole JSON Lines from a pipe or a gzipped file. */
  | { kind: "lines"; input: Input; bytes: Uint8Array };

export type TextJob = Extract<Job, { kind: "texts" | "part" | "stream" }>;

/** How every text is encoded. A tokenizer.json may ask for truncation and padding, which are for batches. */
export function encodingOptions(addSpecialTokens: boolean, allowedSpecial?: "none") {
  return { addSpecialTokens, allowedSpecial, truncation: false, padding: false } as const;
}

export type EncodingOptions = ReturnType<typeof encodingOptions>;
