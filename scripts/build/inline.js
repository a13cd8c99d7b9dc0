// The JavaScript that stands for a `.wasm` import: a function that returns the compiled module.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { spellWasm } from "./spelling.js";

/** For runtimes that compile no wasm at run time. */
const imported = (path, query) => `
  import compiled from "../wasm/${basename(path)}${query}";
  export default () => compiled;`;

/**
 * For servers, where start-up matters and size does not. It is still inlined, since server bundlers lose files.
 * V8 would copy one long string several times as it parses and decodes it.
 */
const inBase64 = (path) => `
  import { fromBase64 } from "../wasm/base64.ts";
  const wasm = ${JSON.stringify(readFileSync(path, "base64").match(/.{1,16384}/g))};
  export default () => new WebAssembly.Module(fromBase64(wasm));`;

/** For browsers, where it is served compressed. */
const spelled = (path) => `
  import { fromSpelling } from "../wasm/spelling.ts";
  const wasm = ${JSON.stringify(spellWasm(readFileSync(path)))};
  export default () => new WebAssembly.Module(fromSpelling(wasm));`;

export function standInFor(path, { platform, wasmQuery }) {
  if (wasmQuery !== undefined) return imported(path, wasmQuery);
  return platform === "node" ? inBase64(path) : spelled(path);
}
