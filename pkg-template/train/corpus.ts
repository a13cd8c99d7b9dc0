// Carries a corpus into the trainer, a bounded batch of UTF-8 at a time.

import { mustBe } from "../check.ts";

/** One text, or many. Each is a line, a sentence or a document: no token spans two. */
export type Corpus = string | Iterable<string> | AsyncIterable<string>;

/** A longer text goes in parts, so that memory stays flat and the training can be stopped within it. */
const PART_LENGTH = 1 << 16;
const BATCH_BYTES = 1 << 17;
/** Ends each text. UTF-8 never holds this byte. */
const SEPARATOR = 0xff;

/** @internal Yields batches of texts, each with the share of the corpus read so far, if its length is known. */
export async function* batches(corpus: Corpus): AsyncGenerator<[Uint8Array, number | undefined]> {
  const texts = typeof corpus === "string" ? [corpus] : corpus;
  if (!(Symbol.iterator in Object(texts) || Symbol.asyncIterator in Object(texts))) {
    throw mustBe("the corpus", "a string, or an iterable of strings", corpus);
  }
  const total = Array.isArray(texts) ? texts.reduce((sum, text) => sum + (text?.length ?? 0), 0) : undefined;
  const encoder = new TextEncoder();
  const buffer = new Uint8Array(BATCH_BYTES + 3 * PART_LENGTH + 1);
  let [filled, read] = [0, 0];
  for await (const text of texts) {
    if (typeof text !== "string") throw mustBe("each text of the corpus", "a string", text);
    let start = 0;
    do {
      const end = partEnd(text, start);
      filled += encoder.encodeInto(text.slice(start, end), buffer.subarray(filled)).written;
      buffer[filled++] = SEPARATOR;
      read += end - start;
      start = end;
      if (filled >= BATCH_BYTES) {
        yield [buffer.subarray(0, filled), total && read / total];
        filled = 0;
      }
    } while (start < text.length);
  }
  yield [buffer.subarray(0, filled), 1];
}

/** Where the part from `start` ends: if it can, before a space or line break that every model cuts at. */
function partEnd(text: string, start: number): number {
  const limit = start + PART_LENGTH;
  if (text.length <= limit) return text.length;
  const part = text.slice(start, limit);
  const gap = [" ", "\n"].map((space) => part.lastIndexOf(space)).find((at) => at > PART_LENGTH / 2);
  const endsInsideCharacter = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return start + (gap ?? PART_LENGTH - Number(endsInsideCharacter));
}
