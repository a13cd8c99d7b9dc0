// The JavaScript that stands for a `.wasm` import: a function that returns the compiled module.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

/** The characters that pkg-template/wasm/spelling.ts reads: its letters, and then its two escapes. */
export const PLAIN_CHARACTERS = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i)).filter(
  (character) => !`"'\`\\$<`.includes(character),
);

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
function spelled(path) {
  const wasm = readFileSync(path);
  const counts = new Array(256).fill(0);
  for (const byte of wasm) counts[byte]++;
  const ranking = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);

  const letters = PLAIN_CHARACTERS.slice(0, -2);
  const byRank = ["", ...PLAIN_CHARACTERS.slice(-2)].flatMap((prefix) => letters.map((letter) => prefix + letter));
  const spellings = counts.map((_, byte) => byRank[ranking.indexOf(byte)]);
  const text = Array.from(wasm, (byte) => spellings[byte]).join("");
  return `
    import { fromSpelling } from "../wasm/spelling.ts";
    const wasm = ${JSON.stringify(text.match(/.{0,8191}[^}~]/g))};
    export default () => new WebAssembly.Module(fromSpelling(wasm, [${ranking}], ${wasm.length}));`;
}

export function standInFor(path, { platform, wasmQuery }) {
  if (wasmQuery !== undefined) return imported(path, wasmQuery);
  return platform === "node" ? inBase64(path) : spelled(path);
}
