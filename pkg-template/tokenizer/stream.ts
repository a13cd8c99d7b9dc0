// A text a part at a time, in memory that does not grow with it.

import type { Block } from "../block.ts";
import { call, type Engine, memory, writeText, writeUnchecked } from "../bridge.ts";
import { checkOptions, checkText } from "../check.ts";
import type { CountStream, EncodeStream, Text, TextOptions } from "../types.ts";
import type { Handle } from "./handle.ts";
import { TEXT_OPTIONS, textBlock } from "./options.ts";
import { slice } from "./shorten.ts";

/** The engine takes a long part in pieces of this length, which stay in the processor's cache. */
export const PIECE = 1 << 17;

/** Feeds a stream of the engine's, and tells `take` of each number of ids that it gives. */
class Feeder {
  readonly stream: InstanceType<Engine["EncodeStream"]>;
  /** The first half of a surrogate pair, if the last part ended with one. */
  private half = "";

  constructor(handle: number, block: Block) {
    this.stream = call((engine) => new engine.EncodeStream(handle, block.send()));
  }

  push(handle: number, part: Text, take: (ids: number) => void): void {
    if (part.length === 0) return;
    if (typeof part !== "string") {
      this.pushHalf(handle, take);
      this.pushWhole(handle, part, take);
      return;
    }
    const text = this.half + part;
    const end = text.charCodeAt(text.length - 1) >> 10 === 0xd800 >> 10 ? text.length - 1 : text.length;
    this.half = text.slice(end);
    this.pushWhole(handle, text.slice(0, end), take);
  }

  flush(handle: number, take: (ids: number) => void): void {
    try {
      this.pushHalf(handle, take);
    } finally {
      // After a refusal this too refuses, and readies the stream for another text.
      take(call(() => this.stream.flush(handle)));
    }
  }

  private pushHalf(handle: number, take: (ids: number) => void): void {
    const { half } = this;
    this.half = "";
    this.pushWhole(handle, half, take);
  }

  private pushWhole(handle: number, text: Text, take: (ids: number) => void): void {
    const { stream } = this;
    for (let at = 0; at < text.length; at += PIECE) {
      const push =
        typeof text === "string"
          ? () => stream.push(handle, writeText(slice(text, at, at + PIECE)))
          : () => stream.pushBytes(handle, writeUnchecked([text.subarray(at, at + PIECE)])[0]);
      take(call(push));
    }
  }
}

function total(feed: (take: (ids: number) => void) => void): number {
  let sum = 0;
  feed((ids) => {
    sum += ids;
  });
  return sum;
}

/** The number of ids of a text of any length. */
export function countInPieces(handle: number, block: Block, text: Text): number {
  const feeder = new Feeder(handle, block);
  try {
    return total((take) => feeder.push(handle, text, take)) + total((take) => feeder.flush(handle, take));
  } finally {
    feeder.stream.free();
  }
}

function feederFor(handle: Handle, options: TextOptions | undefined): Feeder {
  return new Feeder(handle.get(), textBlock(handle.get(), checkOptions(options, TEXT_OPTIONS)));
}

export function countStream(handle: Handle, options?: TextOptions): CountStream {
  const feeder = feederFor(handle, options);
  return {
    push: (part) => total((take) => feeder.push(handle.get(), checkText("the part", part), take)),
    flush: () => total((take) => feeder.flush(handle.get(), take)),
  };
}

export function encodeStream(handle: Handle, options?: TextOptions): EncodeStream {
  const feeder = feederFor(handle, options);
  const collect = (feed: (take: (ids: number) => void) => void) => {
    const pieces: Uint32Array[] = [];
    feed((ids) => {
      const first = feeder.stream.address() / Uint32Array.BYTES_PER_ELEMENT;
      pieces.push(new Uint32Array(memory().u32.subarray(first, first + ids)));
    });
    return joinIds(pieces);
  };
  return {
    push: (part) => collect((take) => feeder.push(handle.get(), checkText("the part", part), take)),
    flush: () => collect((take) => feeder.flush(handle.get(), take)),
  };
}

export function joinIds(pieces: readonly Uint32Array[]): Uint32Array {
  if (pieces.length === 1) return pieces[0];
  const ids = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    ids.set(piece, at);
    at += piece.length;
  }
  return ids;
}
