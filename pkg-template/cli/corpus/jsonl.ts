// JSON Lines to texts, by the wasm module of bindings/jsonl.

import * as glue from "../../generated/jsonl.js";
import compile from "../../generated/jsonl_bg.wasm";
import { onFirstUse } from "../../wasm/instance.ts";

const parser = onFirstUse(glue, compile);

/** A line that gives no document. `line` counts from 0 within its block. */
export class BadLine extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** Valid UTF-8 texts that lie back to back, and the end of each. */
export interface Documents {
  texts: Uint8Array;
  ends: Uint32Array;
}

/** Makes the function from whole lines to their documents, which are good until its next call. */
export function jsonLinesReader(field: string): (block: Uint8Array) => Documents & { lines: number } {
  const { JsonLines, memory } = parser();
  const reader = new JsonLines(field);
  return (block) => {
    try {
      const address = reader.room(block.length);
      new Uint8Array(memory.buffer).set(block, address);
      const ends = reader.read(block.length);
      return { texts: new Uint8Array(memory.buffer, reader.texts(), ends.at(-1) ?? 0), ends, lines: reader.lines() };
    } catch (thrown) {
      throw typeof thrown === "string" ? new BadLine(reader.lines(), thrown) : thrown;
    }
  };
}
