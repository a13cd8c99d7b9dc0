// Node's modules, for the files that only the Node builds include.

import { TokenizerError } from "../errors.ts";

/** A module of Node's, loaded when it is first needed. Unlike `import`, this costs start-up nothing. */
export const builtin: typeof process.getBuiltinModule = (name: string) => process.getBuiltinModule(name) as never;

export const join = (...parts: string[]) => builtin("node:path").join(...parts);

/** Reads a leading `~` as a shell would. */
export const expandHome = (path: string) => path.replace(/^~(?=$|[\\/])/, () => builtin("node:os").homedir());

/** The result of an action whose failure does not matter. */
export function orNothing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The names in a folder, or none if there is no such folder. */
export function namesIn(folder: string, options?: { recursive: true }): string[] {
  try {
    return builtin("node:fs").readdirSync(folder, { encoding: "utf8", ...options });
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
    throw error;
  }
}

/** What is at `path` itself, be it a link. */
export const entryAt = (path: string) => builtin("node:fs").lstatSync(path, { throwIfNoEntry: false });

export function diskFailure(verb: string, path: string, cause: unknown): TokenizerError {
  if (cause instanceof TokenizerError) return cause;
  const code = verb === "read" && (cause as NodeJS.ErrnoException).code === "ENOENT" ? "NOT_FOUND" : "IO";
  return new TokenizerError(code, `cannot ${verb} ${path} (${(cause as Error).message})`, { cause });
}
