import { call, writeTexts } from "../bridge.ts";
import { Tokenizer } from "../tokenizer.ts";

/** A bundled encoding. It opens on first use, and no importer can change or free it. */
export function bundled(parts: readonly string[]): Tokenizer {
  return Tokenizer.shared(() => call((engine) => engine.openBundled(writeTexts(parts))));
}
