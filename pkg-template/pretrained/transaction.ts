// Changes several files of a folder as one, even if the program is killed or another saves at the same time.
//
// A save works in a folder of its own, .subword-saving/<pid>@<host>@<random>/, which is also its lock:
//
//   new/           the new files, until they are moved into place
//   undo/old/      the files that were moved out of their way
//   undo/added/    an empty file for each new one that replaces none
//
// The save takes effect when undo/ is renamed. Until then readers look through it at the old files,
// and if the save is abandoned, the next one puts them back.

import type { Files } from "./folder.ts";
import { builtin, entryAt, join, namesIn, orNothing } from "./node.ts";

const SAVES = ".subword-saving";
const OLD = "undo/old";
const ADDED = "undo/added";

/** No save takes this long. It is the only sign that one on another machine has died. */
const ABANDONED_MS = 30_000;

/** What a save does to a folder. */
export interface Change {
  write: Files;
  remove: string[];
  /** For a written file that is a copy, the file whose mode it takes. */
  originals: Map<string, string>;
}

const savesIn = (folder: string) => namesIn(join(folder, SAVES)).map((name) => join(folder, SAVES, name));

function filesBelow(folder: string): string[] {
  const names = namesIn(folder, { recursive: true }).map((name) => name.replaceAll("\\", "/"));
  return names.filter((name) => !entryAt(join(folder, name))?.isDirectory());
}

/** Where the file `name` is, as of the last save that finished. Undefined if only an unfinished one has added it. */
export function settledPath(folder: string, name: string): string | undefined {
  for (const save of savesIn(folder)) {
    const holds = (part: string) => orNothing(() => entryAt(join(save, part, name)))?.isDirectory() === false;
    if (holds(OLD)) return join(save, OLD, name);
    if (holds(ADDED)) return;
  }
  return join(folder, name);
}

/** The files that an unfinished save has moved out of the folder. */
export const unsettledNames = (folder: string) => savesIn(folder).flatMap((save) => filesBelow(join(save, OLD)));

/** Makes the change that `plan` gives, whole or not at all. No other save is under way when `plan` is called. */
export async function transact(folder: string, plan: () => Promise<Change>): Promise<void> {
  const fs = builtin("node:fs");
  const { save, abandoned } = await lock(folder);
  try {
    for (const other of abandoned) close(folder, other);
    const { write, remove, originals } = await plan();
    const names = Object.keys(write);
    for (const name of names) stage(join(save, "new", name), write[name], join(folder, originals.get(name) ?? name));

    // All go out before any comes in, so that other programs meet missing files sooner than a mixture.
    fs.mkdirSync(join(save, "undo"));
    for (const name of [...remove, ...names]) {
      if (entryAt(join(folder, name))) move(join(folder, name), join(save, OLD, name));
      else fs.writeFileSync(withFolder(join(save, ADDED, name)), "");
    }
    for (const name of names) move(join(save, "new", name), join(folder, name));
    fs.renameSync(join(save, "undo"), join(save, "done"));
  } finally {
    // What cannot be undone now stays for the next save, and readers see the old files meanwhile.
    orNothing(() => close(folder, save));
    orNothing(() => fs.rmdirSync(join(folder, SAVES)));
  }
}

/** Undoes a save unless it has taken effect, and removes its folder. */
function close(folder: string, save: string): void {
  const fs = builtin("node:fs");
  for (const name of filesBelow(join(save, ADDED))) fs.rmSync(join(folder, name), { force: true });
  for (const name of filesBelow(join(save, OLD))) move(join(save, OLD, name), join(folder, name));
  fs.rmSync(save, { recursive: true, force: true });
}

/** Writes a file that will take the place of `target`, with that one's mode and, if allowed, its owner. */
function stage(path: string, content: Uint8Array, target: string): void {
  const fs = builtin("node:fs");
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old?.isDirectory()) throw new Error(`${target} is a folder`);
  const descriptor = fs.openSync(withFolder(path), "wx", old?.mode);
  try {
    if (old) {
      orNothing(() => fs.fchownSync(descriptor, old.uid, old.gid));
      // The umask has had its say in `open`. Some file systems have no modes.
      orNothing(() => fs.fchmodSync(descriptor, old.mode));
    }
    fs.writeFileSync(descriptor, content);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function withFolder(path: string): string {
  builtin("node:fs").mkdirSync(join(path, ".."), { recursive: true });
  return path;
}

const move = (from: string, to: string) => builtin("node:fs").renameSync(from, withFolder(to));

/** Each save makes its folder and then looks for others, so of two at once, at least one sees the other and waits. */
async function lock(folder: string): Promise<{ save: string; abandoned: string[] }> {
  const fs = builtin("node:fs");
  const machine = encodeURIComponent(orNothing(builtin("node:os").hostname) ?? "");
  const save = join(folder, SAVES, `${process.pid}@${machine}@${builtin("node:crypto").randomUUID()}`);

  function isAbandoned(other: string): boolean {
    const [pid, itsMachine] = builtin("node:path").basename(other).split("@");
    // Both times are by the file system's clock, which need not be this machine's.
    const now = fs.statSync(save).mtimeMs;
    const age = now - (entryAt(other)?.mtimeMs ?? now);
    return Math.abs(age) > ABANDONED_MS || (itsMachine === machine && hasExited(Number(pid)));
  }

  for (let failures = 0; ; ) {
    try {
      fs.mkdirSync(save, { recursive: true });
      const others = savesIn(folder).filter((other) => other !== save);
      if (others.every(isAbandoned)) return { save, abandoned: others };
      fs.rmdirSync(save);
    } catch (error) {
      // A save that has just ended may have removed the parent.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT" || ++failures > 10) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 5 + 45 * Math.random()));
  }
}

function hasExited(pid: number): boolean {
  try {
    // The signal 0 only asks whether the process exists.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
