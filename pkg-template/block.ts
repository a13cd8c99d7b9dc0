// A call's options as the engine takes them: switches as bits, and values in a block of words.
// bindings/engine/src/options.rs reads them.

import { engine, memory } from "./bridge.ts";
import { type Field, Flag } from "./generated/engine.js";

/** Options that have been read and checked. Nothing that the caller does later can change them. */
export class Block {
  /** Bits of `Flag`. */
  flags: number;
  private words: number[] | undefined;

  constructor(flags = 0) {
    this.flags = flags;
    this.words = undefined;
  }

  /** Sets a whole number, or a variant of one of the engine's enums. */
  set(field: Field, value: number): void {
    this.setList(field, [value]);
  }

  setFraction(field: Field, value: number): void {
    this.setList(field, new Uint32Array(Float32Array.of(value).buffer));
  }

  setList(field: Field, values: ArrayLike<number>): void {
    this.words ??= [];
    this.words.push(field, values.length);
    for (let i = 0; i < values.length; i++) this.words.push(values[i]);
  }

  /** Writes the values for the engine, and gives the flags. Call it in the arguments of the binding. */
  send(): number {
    if (this.words === undefined) return this.flags;
    const address = engine().resizeBlock(this.words.length);
    memory().u32.set(this.words, address / 4);
    return this.flags | Flag.Block;
  }
}
