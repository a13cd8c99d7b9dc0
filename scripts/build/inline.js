// The JavaScript that stands for a `.wasm` import: a function that returns the compiled module.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compress } from "lzma1";
import { stored } from "./store.js";
import { fingerprint } from "./system.js";

/** For runtimes that compile no wasm at run time. */
const imported = (path, query) => `
  import compiled from "../wasm/${basename(path)}${query}";
  export default () => compiled;`;

/** For servers, where start-up matters and size does not. It is still inlined, since server bundlers lose files. */
const plain = (path) => `
  import { fromBase64 } from "../wasm/base64.ts";
  export default () => new WebAssembly.Module(fromBase64("${readFileSync(path, "base64")}"));`;

/** For browsers. Base64 hides the repeats in wasm from gzip, but of compressed data gzip recovers its whole cost. */
async function packed(path) {
  const wasm = readFileSync(path);
  const folder = await stored(`lzma-${fingerprint([path])}`, (draft) =>
    writeFileSync(join(draft, "lzma"), compress(wasm)),
  );
  return `
    import { fromBase64 } from "../wasm/base64.ts";
    import { unpack } from "../wasm/unpack.ts";
    const packed = "${readFileSync(join(folder, "lzma"), "base64")}";
    export default () => new WebAssembly.Module(unpack(fromBase64(packed), ${wasm.length}));`;
}

export function standInFor(path, { platform, wasmQuery }) {
  if (wasmQuery !== undefined) return imported(path, wasmQuery);
  return platform === "node" || basename(path) === "unpack_bg.wasm" ? plain(path) : packed(path);
}
