import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { serveFolder } from "../../support/server.js";

/** Builds the playground and serves it under a sub-path. Returns its `url`, and `close`. */
export async function serveSite() {
  const outDir = await mkdtemp(join(tmpdir(), "subword-playground-"));
  const root = fileURLToPath(new URL("../../../www", import.meta.url));
  await build({ root, logLevel: "error", build: { outDir, reportCompressedSize: false } });
  const server = await serveFolder(outDir, { base: "/some/sub/path/" });
  return { url: server.url, close: () => Promise.all([server.close(), rm(outDir, { recursive: true })]) };
}
