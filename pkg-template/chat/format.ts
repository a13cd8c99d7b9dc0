import type { Counter } from "./fit.ts";
import type { Entry } from "./messages.ts";
import type { EncodedChat } from "./types.ts";

/** A way to write conversations for one tokenizer, under one call's options. */
export interface Format {
  render(entries: readonly Entry[]): string;
  encode(entries: readonly Entry[]): Uint32Array;
  encodePlus(entries: readonly Entry[]): EncodedChat;
  count: Counter;
}
