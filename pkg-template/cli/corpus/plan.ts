// Cuts the inputs into jobs. Where the cuts fall changes no token.

import { handleOf } from "../../internal.ts";
import { concatenate } from "../../pretrained/folder.ts";
import { type Cut, findCut, STRETCH } from "../../tokenizer/parts.ts";
import type { Tokenizer } from "../../tokenizer.ts";
import { checkText, isGzip } from "../input.ts";
import { type EncodingOptions, type Input, JOB_BYTES, type Job, MAX_HELD_BYTES, type TextJob } from "./jobs.ts";
import { readBlocks, readHead, tooLong, withoutMark } from "./read.ts";

/** What opening a file costs, as bytes of text. */
const FILE_OVERHEAD = 4 << 10;

/** How many stretches of a block are searched for a cut. */
const CUT_TRIES = 4;

export interface Planning {
  tokenizer: Tokenizer;
  options: EncodingOptions;
  mayBeGzip: boolean;
  /** Told of the stored bytes that have gone into jobs. */
  onBytes(count: number): void;
  /** Told of a text that cannot be read to its end. Unless it throws, the other texts go on. */
  onFailure(input: Input, error: unknown): void;
}

/** Jobs for inputs that are each one text: several to a job if they are small, and in parts if not. */
export async function* textJobs(inputs: Input[], planning: Planning): AsyncGenerator<TextJob> {
  let [small, load]: [Input[], number] = [[], 0];
  for (const [at, input] of inputs.entries()) {
    const weight = weightOf(input);
    if (weight <= JOB_BYTES) {
      small.push(input);
      load += weight + FILE_OVERHEAD;
      planning.onBytes(input.size ?? 0);
    }
    if (small.length > 0 && (weight > JOB_BYTES || load >= JOB_BYTES || at === inputs.length - 1)) {
      yield { kind: "texts", inputs: small };
      [small, load] = [[], 0];
    }
    if (weight <= JOB_BYTES) continue;
    try {
      yield* longTextJobs(input, planning);
    } catch (error) {
      planning.onFailure(input, error);
    }
  }
}

/** About how many bytes of text an input has. */
export const weightOf = ({ file, size = Number.POSITIVE_INFINITY }: Input) => (/\.gz$/i.test(file) ? 5 * size : size);

async function* longTextJobs(
  input: Input,
  { tokenizer, options, mayBeGzip, onBytes }: Planning,
): AsyncGenerator<TextJob> {
  let context: Uint8Array = new Uint8Array(0);
  let held: Uint8Array[] = [];
  let [offset, heldFrom] = [0, 0];
  let isStreamed = false;
  for await (const stored of readBlocks(input.file, mayBeGzip, onBytes)) {
    checkText(input.file, stored, offset);
    const block = offset === 0 ? withoutMark(stored) : stored;
    const cut: Cut | undefined = isStreamed ? undefined : cutNearEnd(tokenizer, block, options);
    // Some tokenizers have no cut that can be told from its surroundings alone.
    isStreamed ||= offset === 0 && !cut;
    offset += stored.length;
    if (isStreamed) {
      yield { kind: "stream", input, bytes: block, isLast: false };
    } else if (cut) {
      const text = concatenate([...held, block.subarray(0, cut.at)]);
      yield { kind: "part", input, part: { context, text, isLast: false } };
      context = concatenate([block.subarray(cut.context, cut.at)]);
      [held, heldFrom] = [[block.subarray(cut.at)], offset];
    } else {
      held.push(block);
      if (offset - heldFrom > MAX_HELD_BYTES) throw tooLong("a stretch with no place to cut it");
    }
  }
  if (isStreamed) yield { kind: "stream", input, bytes: new Uint8Array(0), isLast: true };
  else yield { kind: "part", input, part: { context, text: concatenate(held), isLast: true } };
}

function cutNearEnd(tokenizer: Tokenizer, block: Uint8Array, options: EncodingOptions): Cut | undefined {
  for (let tries = 1; tries <= CUT_TRIES; tries++) {
    const start = Math.max(0, block.length - STRETCH * tries ** 3);
    const stretch = block.subarray(start, start + STRETCH);
    const cut = stretch.length > 8 ? findCut(handleOf(tokenizer), stretch, options) : undefined;
    if (cut) return { context: start + cut.context, at: start + cut.at };
  }
}

/** Jobs for JSON Lines. In a plain file, each thread reads its own range. */
export async function* lineJobs(input: Input, onBytes: Planning["onBytes"]): AsyncGenerator<Job> {
  const { file, size } = input;
  const head = size === undefined ? undefined : readHead(file);
  if (size !== undefined && head && !isGzip(head)) {
    checkText(file, head, 0);
    for (let start = 0; start < size; start += JOB_BYTES) {
      const end = Math.min(start + JOB_BYTES, size);
      onBytes(end - start);
      yield { kind: "range", input, start, end };
    }
    return;
  }
  let [held, heldBytes, isFirst]: [Uint8Array[], number, boolean] = [[], 0, true];
  for await (const block of readBlocks(file, true, onBytes)) {
    if (isFirst) checkText(file, block.subarray(0, 1024), 0);
    isFirst = false;
    const end = block.lastIndexOf("\n") + 1;
    if (end > 0) {
      yield { kind: "lines", input, bytes: concatenate([...held, block.subarray(0, end)]) };
      [held, heldBytes] = [[], 0];
    }
    held.push(block.subarray(end));
    heldBytes += block.length - end;
    if (heldBytes > MAX_HELD_BYTES) throw tooLong("a line");
  }
  yield { kind: "lines", input, bytes: concatenate(held) };
}
