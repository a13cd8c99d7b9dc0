// Reading a tokenizer's folder from disk, and writing the cache.

import { isGguf, MARK_BYTES, readHead } from "../gguf.ts";
import type { LocalFolder } from "./environment.ts";
import { checkFileSize, SINGLE_FILE, TEMPLATES_FOLDER } from "./folder.ts";
import { builtin, diskFailure, entryAt, join, namesIn, orNothing } from "./node.ts";
import { settledPath, unsettledNames } from "./transaction.ts";

/** A small file's text, or undefined if it cannot be read. */
export function readText(path: string): string | undefined {
  return orNothing(() => builtin("node:fs").readFileSync(path, "utf8").trim());
}

function readStart(path: string, length: number): Uint8Array {
  const fs = builtin("node:fs");
  const start = new Uint8Array(length);
  const file = fs.openSync(path, "r");
  try {
    return start.subarray(0, fs.readSync(file, start));
  } finally {
    fs.closeSync(file);
  }
}

/** The reads are synchronous: they are quicker so, and brief beside the parsing that follows. */
export function folderOnDisk(where: string): LocalFolder {
  const fs = builtin("node:fs");
  const address = (name: string) => builtin("node:path").resolve(where, name);
  const pathOf = (name: string) => (name === SINGLE_FILE ? address(name) : settledPath(where, name));
  function reading<T>(name: string, action: () => T): T {
    try {
      return action();
    } catch (cause) {
      throw diskFailure("read", address(name), cause);
    }
  }

  /** What tells each file that was read from any other that takes its place. */
  const versions = new Map<string, string | undefined>();
  function versionAt(path: string | undefined): string | undefined {
    const stats = path === undefined ? undefined : orNothing(() => fs.statSync(path));
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  }

  function readFile(name: string): Uint8Array | undefined {
    const path = pathOf(name);
    versions.set(name, versionAt(path));
    if (path === undefined || !entryAt(path)) return;
    // A link that leads nowhere fails here: its file is lost, not absent.
    const stats = fs.statSync(path);
    if (!stats.isFile()) return;
    const read = (length: number) => readStart(path, Math.min(length, stats.size));
    if (isGguf(read(MARK_BYTES))) return readHead(read);
    checkFileSize(address(name), stats.size);
    return fs.readFileSync(path);
  }

  function list(): string[] {
    const templates = namesIn(address(TEMPLATES_FOLDER)).map((name) => `${TEMPLATES_FOLDER}/${name}`);
    const names = new Set([...fs.readdirSync(where), ...templates, ...unsettledNames(where)]);
    return [...names].filter((name) => pathOf(name) !== undefined);
  }

  return {
    address,
    isFile: !reading(SINGLE_FILE, () => fs.statSync(where).isDirectory()),
    read: async (name) => reading(name, () => readFile(name)),
    list: async () => reading(SINGLE_FILE, list),
    hasChanged() {
      const hasChanged = [...versions].some(([name, version]) => versionAt(pathOf(name)) !== version);
      versions.clear();
      return hasChanged;
    },
  };
}

/** Readers see the old file or the new one, never a part of it. */
export async function writeAtomically(path: string, content: Uint8Array): Promise<void> {
  const fs = builtin("node:fs/promises");
  const draft = `${path}.${builtin("node:crypto").randomUUID()}.tmp`;
  await fs.mkdir(join(path, ".."), { recursive: true });
  try {
    await fs.writeFile(draft, content);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
}
