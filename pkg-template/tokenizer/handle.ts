// The life of a tokenizer inside the engine.

import { engine } from "../bridge.ts";
import { TokenizerError } from "../errors.ts";

const CLOSED = -1;

/** Frees the tokenizers that were dropped without `free`. Some edge runtimes have no such registry. */
const unfreed =
  typeof FinalizationRegistry === "function"
    ? new FinalizationRegistry<number>((id) => engine().freeTokenizer(id))
    : undefined;

/** Owns a tokenizer in the engine, until it is freed or nothing refers to this any more. */
export class Handle {
  private id = CLOSED;
  private readonly openShared: (() => number) | undefined;

  /** Takes the engine's id of a tokenizer or, for a shared one, the way to open it on first use. */
  constructor(source: number | (() => number)) {
    if (typeof source === "function") {
      this.openShared = source;
    } else {
      this.id = source;
      unfreed?.register(this, source, this);
    }
  }

  /** Whether all importers of a module share it, so that none may change or free it. */
  get isShared(): boolean {
    return this.openShared !== undefined;
  }

  /** The engine's id. Opening uses the inbox, so ask for this before writing a text there. */
  get(): number {
    return this.id === CLOSED ? this.open() : this.id;
  }

  private open(): number {
    if (!this.openShared) {
      throw new TokenizerError("FREED", "this tokenizer has been freed; open it again, or do not call free()");
    }
    this.id = this.openShared();
    return this.id;
  }

  free(): void {
    if (this.isShared || this.id === CLOSED) return;
    unfreed?.unregister(this);
    engine().freeTokenizer(this.id);
    this.id = CLOSED;
  }
}
