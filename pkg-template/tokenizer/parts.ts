// One long text in parts that threads can encode in any order.

import { call, writeTexts, writeUnchecked } from "../bridge.ts";
import type { Text } from "../types.ts";
import type { Reader } from "./columns.ts";
import { type RowOptions, rowBlock } from "./options.ts";
import { characterAt } from "./shorten.ts";

/** A stretch of this length nearly always has a cut. */
export const STRETCH = 1 << 12;

/** A place where a text can be cut so that no token changes. What follows needs the text from `context` on. */
export interface Cut {
  context: number;
  at: number;
}

/** A text from one cut to the next. The results of a text's parts join to that of the whole, but for padding. */
export interface Part<T extends Text = Text> {
  /** The context of the cut that it starts at, which is empty for a text's first part. */
  context: T;
  text: T;
  isLast: boolean;
}

/** A cut in `stretch`, which is any stretch of a text and may start and end inside a character. */
export function findCut(handle: number, stretch: Text, options: RowOptions): Cut | undefined {
  // A character at either end is left out, as it may not be whole.
  const [start, end] = [characterAt(stretch, 4), characterAt(stretch, stretch.length - 1)];
  const block = rowBlock(handle, options);
  const [context, at] = call((engine) => {
    const [length] = writeUnchecked([stretch.slice(start, end)]);
    return engine.findCut(handle, block.send(), length, typeof stretch !== "string");
  });
  return at === undefined ? undefined : { context: start + context, at: start + at };
}

export function encodePart<T>(handle: number, part: Part, options: RowOptions, reader: Reader<T>): T {
  const block = rowBlock(handle, options);
  return call((engine) => {
    const [context, end] = writeTexts([part.context, part.text]);
    return reader.read(engine.encodePart(handle, block.send() | reader.with, context, end, part.isLast));
  });
}
