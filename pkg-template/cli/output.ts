// Writing to standard output, or to a file that appears whole or not at all.

import { once } from "node:events";
import {
  closeSync,
  fchmodSync,
  fdatasync,
  fstatSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { promisify } from "node:util";
import { orNothing } from "../pretrained/node.ts";
import { UsageError } from "./command.ts";
import { fileError, nameOf } from "./input.ts";
import { escapeControls } from "./terminal.ts";

/** Appends, unless it is given a `position` in a file to write over. */
export type Write = (data: string | Uint8Array, position?: number) => Promise<void>;

/** A large file goes to the disk in steps of this size while the work goes on, and not all at the end. */
const FLUSH_BYTES = 32 << 20;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The temporary files that an interruption must not leave behind. */
const drafts = new Set<string>();

export const print: Write = async (data) => {
  const shown = process.stdout.isTTY && typeof data === "string" ? escapeControls(data) : data;
  if (!process.stdout.write(shown)) await once(process.stdout, "drain");
};

/** What tells a file from all others, whatever path or link leads to it. Devices and pipes have none. */
function identity(file: string, standardStream: number): string | undefined {
  const stats = orNothing(() =>
    file === "-" ? fstatSync(standardStream, { bigint: true }) : statSync(file, { bigint: true }),
  );
  return stats?.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
}

/** Refuses an output that is one of the command's inputs. */
export function checkOutput(file: string, inputs: string[]): void {
  const output = identity(file, 1);
  const input = output && inputs.find((input) => identity(input, 0) === output);
  if (!input) return;
  const name = file === "-" ? "standard output" : file;
  throw new UsageError(`${name} would be written over an input (${nameOf(input)}); name another output`);
}

/** Runs `work` with a way to write to `file`. If it fails, a file that was there stays as it was. */
export async function withOutput(
  file: string | undefined,
  inputs: string[],
  work: (write: Write) => Promise<void>,
): Promise<void> {
  checkOutput(file || "-", inputs);
  if (!file || file === "-") return work(print);
  const attempt = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw fileError(file, error);
    }
  };
  const existing = attempt(() => statSync(file, { throwIfNoEntry: false }));
  // A device or a pipe must not be replaced, and a link must go on leading to the file.
  const target = existing?.isFile() ? realpathSync(file) : file;
  const draft = existing && !existing.isFile() ? undefined : `${target}.${process.pid}.tmp`;
  const descriptor = attempt(() => openSync(draft ?? target, draft ? "wx" : "w", existing?.mode));
  if (draft) track(draft);
  // The umask has had its say in `open`.
  if (draft && existing) orNothing(() => fchmodSync(descriptor, existing.mode));
  const flusher = backgroundFlusher(descriptor);
  try {
    try {
      await work(async (data, position) => {
        if (position === undefined) attempt(() => writeFileSync(descriptor, data));
        else attempt(() => writeSync(descriptor, Buffer.from(data), 0, null, position));
        if (draft) flusher.note(data.length);
      });
      await flusher.finish().catch((error) => Promise.reject(fileError(file, error)));
      if (draft) attempt(() => fsyncSync(descriptor));
    } finally {
      await flusher.finish().catch(() => {});
      closeSync(descriptor);
    }
    if (draft) attempt(() => renameSync(draft, target));
  } finally {
    if (draft) rmSync(draft, { force: true });
  }
}

function backgroundFlusher(descriptor: number) {
  let [unflushed, isFlushing, flushed] = [0, false, Promise.resolve()];
  return {
    note(bytes: number): void {
      unflushed += bytes;
      if (unflushed < FLUSH_BYTES || isFlushing) return;
      [unflushed, isFlushing] = [0, true];
      flushed = promisify(fdatasync)(descriptor).then(() => {
        isFlushing = false;
      });
      // The system reports a failed write only once, so `finish` gives this failure.
      flushed.catch(() => {});
    },
    finish: () => flushed,
  };
}

function track(draft: string): void {
  if (drafts.size === 0) for (const signal of SIGNALS) process.once(signal, interrupt);
  drafts.add(draft);
}

function interrupt(signal: NodeJS.Signals): void {
  for (const draft of drafts) rmSync(draft, { force: true });
  // With the listener gone, this ends the process as the signal would have.
  process.kill(process.pid, signal);
}
