// Keeps slow build products in the cache under a hash of their inputs, so that clones and branches share them.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./system.js";

const KEPT = 80;
const store = join(cache, "built");

export const isStored = (key) => existsSync(join(store, key));

/** The folder stored under `key`. If there is none, `make` fills one first. */
export async function stored(key, make) {
  const folder = join(store, key);
  if (!isStored(key)) {
    const draft = `${folder}.${process.pid}`;
    mkdirSync(draft, { recursive: true });
    await make(draft);
    // Another clone may have finished the same build meanwhile.
    if (isStored(key)) rmSync(draft, { recursive: true });
    else renameSync(draft, folder);
  }
  utimesSync(folder, new Date(), new Date());
  dropLeastRecentlyUsed();
  return folder;
}

function dropLeastRecentlyUsed() {
  const folders = readdirSync(store).map((name) => join(store, name));
  const lastUse = (folder) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const folder of folders.sort((a, b) => lastUse(b) - lastUse(a)).slice(KEPT)) {
    rmSync(folder, { recursive: true, force: true });
  }
}
