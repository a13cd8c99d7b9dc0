// Bundles the lap for a browser, as an application would be, and serves it on a local port.
import { EventEmitter, once } from "node:events";
import { copyFile, mkdtemp, readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";
import { serve } from "../../tests/support/server.js";

const LAP_TIMEOUT_MS = 120_000;
const PAGE = '<!doctype html><script type="module" src="/page-lap.js"></script>';
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };
const HEADERS = {
  // An isolated page has a finer clock.
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "cache-control": "no-store",
};

/** Returns the page's `url`, `close`, and `expect(entry)`, which sets the next page's lap and awaits its results. */
export async function serveLaps(scratch) {
  const folder = await mkdtemp(join(scratch, "site-"));
  await bundle(folder);
  const events = new EventEmitter();
  let entry;

  async function answer(request) {
    const name = basename(request.url);
    if (request.url === "/") return [PAGE, "text/html"];
    if (request.url === "/entry") return [JSON.stringify(entry)];
    if (request.url === "/results") return [String(events.emit("results", await json(request)))];
    if (request.url.startsWith("/files/")) return [await readFile(entry.vocabulary.files[name])];
    return [await readFile(join(folder, name)), TYPES[extname(name)]];
  }

  const server = await serve((request, response) =>
    answer(request).then(
      ([body, type = "application/octet-stream"]) =>
        response.writeHead(200, { ...HEADERS, "content-type": type }).end(body),
      () => response.writeHead(404).end(),
    ),
  );
  return {
    ...server,
    async expect(next) {
      entry = next;
      const [results] = await once(events, "results", { signal: AbortSignal.timeout(LAP_TIMEOUT_MS) });
      if (results.error) throw new Error(results.error);
      return results;
    },
  };
}

async function bundle(folder) {
  await build({
    entryPoints: [join(import.meta.dirname, "page-lap.mjs")],
    absWorkingDir: import.meta.dirname,
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    // The same build as kitoken/node, with its faster regex engine.
    alias: { "kitoken/node": "kitoken/full" },
    plugins: [wasmImports(folder)],
    logLevel: "error",
  });
  // hypertok looks for this from its script's URL.
  const wasm = new URL(import.meta.resolve("hypertok/wasm/single/hypertok_wasm_core_bg.wasm"));
  await copyFile(wasm, join(folder, basename(wasm.pathname)));
}

/** tiktoken and kitoken import their wasm as a module, which esbuild leaves to a plugin. */
const wasmImports = (folder) => ({
  name: "wasm imports",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, async ({ path }) => {
      const module = new WebAssembly.Module(await readFile(path));
      const glue = JSON.stringify(WebAssembly.Module.imports(module)[0].module);
      const names = WebAssembly.Module.exports(module).map(({ name }) => name);
      await copyFile(path, join(folder, basename(path)));
      const contents = `import * as glue from ${glue};
        const { instance } = await WebAssembly.instantiateStreaming(fetch("/${basename(path)}"), { ${glue}: glue });
        export const { ${names} } = instance.exports;`;
      return { contents };
    });
  },
});
