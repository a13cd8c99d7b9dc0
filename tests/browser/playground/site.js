import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { serveFolder } from "../../support/server.js";

/** Builds the playground and serves it under a sub-path, with `hub` in the Hub's place. Returns its `url`, and `close`. */
export async function serveSite(hub) {
  const outDir = await mkdtemp(join(tmpdir(), "subword-playground-"));
  const root = fileURLToPath(new URL("../../../www", import.meta.url));
  await build({ root, logLevel: "error", build: { outDir, reportCompressedSize: false } });
  if (hub) await redirectHub(join(outDir, "assets"), new URL(hub).origin);
  const server = await serveFolder(outDir, { base: "/some/sub/path/" });
  return { url: server.url, close: () => Promise.all([server.close(), rm(outDir, { recursive: true })]) };
}

async function redirectHub(folder, origin) {
  for (const name of (await readdir(folder)).filter((name) => name.endsWith(".js"))) {
    const path = join(folder, name);
    await writeFile(path, (await readFile(path, "utf8")).replaceAll("https://huggingface.co", origin));
  }
}
