// The bytes of a download so far. Of a GGUF file, only the head is wanted.

import { headIn, isGguf, MARK_BYTES } from "../gguf.ts";
import { concatenate } from "./folder.ts";

export class Received {
  length = 0;
  /** Undefined until enough has come to tell. */
  isGguf: boolean | undefined;
  /** The head of a GGUF file, once all of it has come. */
  head: Uint8Array | undefined;

  #parts: Uint8Array[] = [];
  /** The length at the last look for the head. */
  #searched = 0;

  add(part: Uint8Array): void {
    this.#parts.push(part);
    this.length += part.length;
    if (this.length >= MARK_BYTES) this.isGguf ??= isGguf(this.#joined());
    // Each look reads from the start, so they are spaced ever further apart.
    if (this.length > 1.25 * this.#searched) this.findHead();
  }

  findHead(): Uint8Array | undefined {
    if (this.isGguf && this.length > this.#searched) this.head ??= headIn(this.#joined());
    this.#searched = this.length;
    return this.head;
  }

  content(): Uint8Array {
    return this.findHead() ?? this.#joined();
  }

  #joined(): Uint8Array {
    const whole = concatenate(this.#parts);
    this.#parts = [whole];
    return whole;
  }
}
