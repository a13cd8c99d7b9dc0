// A tokenizer's folder on disk. Only the Node builds include this file.

import { TokenizerError } from "../errors.ts";
import { checkFileSize, type Files, type Folder, isSafeName, staleFiles, TEMPLATES_FOLDER } from "./layout.ts";

/** A module of Node's, loaded when it is first needed. Unlike `import`, this costs start-up nothing. */
export const builtin: typeof process.getBuiltinModule = (name: string) => process.getBuiltinModule(name) as never;

function diskFailure(verb: string, path: string, cause: unknown): TokenizerError {
  if (cause instanceof TokenizerError) return cause;
  const code = verb === "read" && (cause as NodeJS.ErrnoException).code === "ENOENT" ? "NOT_FOUND" : "IO";
  return new TokenizerError(code, `cannot ${verb} ${path} (${(cause as Error).message})`, { cause });
}

/** A small file's text, or undefined if it cannot be read. */
export function readText(path: string): string | undefined {
  try {
    return builtin("node:fs").readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** The reads are synchronous: they are quicker so, and brief beside the parsing that follows. */
export function folderOnDisk(where: string): Folder {
  const fs = builtin("node:fs");
  const address = (name: string) => builtin("node:path").resolve(where, name);
  function reading<T>(name: string, action: (path: string) => T): T {
    try {
      return action(address(name));
    } catch (cause) {
      throw diskFailure("read", address(name), cause);
    }
  }
  function readFile(path: string): Uint8Array | undefined {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return;
    checkFileSize(path, stats.size);
    return fs.readFileSync(path);
  }
  return {
    address,
    isFile: !reading("", (path) => fs.statSync(path).isDirectory()),
    read: async (name) => reading(name, readFile),
    async list() {
      const names = reading("", (path) => fs.readdirSync(path));
      const templates = names.includes(TEMPLATES_FOLDER)
        ? reading(TEMPLATES_FOLDER, (path) => fs.readdirSync(path))
        : [];
      return [...names, ...templates.map((name) => `${TEMPLATES_FOLDER}/${name}`)];
    },
  };
}

/** Readers see the old file or the new one, never a part of it. */
export async function writeAtomically(path: string, content: Uint8Array): Promise<void> {
  const fs = builtin("node:fs/promises");
  const draft = `${path}.${builtin("node:crypto").randomUUID()}.tmp`;
  await fs.mkdir(builtin("node:path").dirname(path), { recursive: true });
  try {
    await fs.writeFile(draft, content);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

export async function saveToDisk(where: string, files: Files): Promise<void> {
  const names = Object.keys(files);
  const unsafe = names.find((name) => !isSafeName(name));
  if (unsafe !== undefined)
    throw new TokenizerError("INVALID_FILE", `cannot save a file named ${JSON.stringify(unsafe)}`);
  const fs = builtin("node:fs/promises");
  try {
    await fs.mkdir(where, { recursive: true });
    const folder = folderOnDisk(where);
    await Promise.all(names.map((name) => writeAtomically(folder.address(name), files[name])));
    for (const name of staleFiles(await folder.list(), names)) await fs.rm(folder.address(name));
  } catch (cause) {
    throw diskFailure("save to", where, cause);
  }
}
