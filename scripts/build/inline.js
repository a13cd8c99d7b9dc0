// The JavaScript that stands for a `.wasm` import: a function that returns the compiled module.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compress } from "lzma1";
import { stored } from "./store.js";
import { fingerprint } from "./system.js";

/** A file as an array of base64 strings. V8 would copy one long string several times as it parses and decodes it. */
const asBase64 = (path) => JSON.stringify(readFileSync(path, "base64").match(/.{1,16384}/g));

/** For runtimes that compile no wasm at run time. */
const imported = (path, query) => `
  import compiled from "../wasm/${basename(path)}${query}";
  export default () => compiled;`;

/** For servers, where start-up matters and size does not. It is still inlined, since server bundlers lose files. */
const plain = (path) => `
  import { fromBase64 } from "../wasm/base64.ts";
  const wasm = ${asBase64(path)};
  export default () => new WebAssembly.Module(fromBase64(wasm));`;

/** For browsers. Base64 hides the repeats in wasm from gzip, but of compressed data gzip recovers its whole cost. */
async function packed(path) {
  const wasm = readFileSync(path);
  const folder = await stored(`lzma-${fingerprint([path])}`, (draft) =>
    writeFileSync(join(draft, "lzma"), compress(wasm)),
  );
  return `
    import { fromBase64 } from "../wasm/base64.ts";
    import { unpack } from "../wasm/unpack.ts";
    const packed = ${asBase64(join(folder, "lzma"))};
    export default () => new WebAssembly.Module(unpack(fromBase64(packed), ${wasm.length}));`;
}

export function standInFor(path, { platform, wasmQuery }) {
  if (wasmQuery !== undefined) return imported(path, wasmQuery);
  return platform === "node" || basename(path) === "unpack_bg.wasm" ? plain(path) : packed(path);
}
