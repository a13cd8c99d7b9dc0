// A job as it travels to a worker.

import type { Request, Shard } from "./protocol.ts";

/** A longer part is one that had no cuts. It travels as a string, so that no large buffer stays here. */
const LONGEST_PACKED = 1 << 20;

const utf8 = new TextEncoder();
let scratch: Uint8Array | undefined;

/**
 * The message for a job, and the buffers to hand over with it.
 *
 * A part of a long text goes as UTF-8. As a string it would be copied twice, and at two bytes a character if there is a
 * single wide one anywhere in the text.
 */
export function pack({ task, job }: Request): [Request, ArrayBuffer[]] {
  const shard = job as Shard;
  if (!("part" in shard) || shard.part.text.length > LONGEST_PACKED) return [{ task, job }, []];
  // `encode` would go over the text twice, the first time for its size.
  scratch ??= new Uint8Array(3 * LONGEST_PACKED);
  const text = new Uint8Array(scratch.subarray(0, utf8.encodeInto(shard.part.text as string, scratch).written));
  return [{ task, job: { ...shard, part: { ...shard.part, text } } }, [text.buffer]];
}
