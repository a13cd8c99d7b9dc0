// Writing to standard output, or to a file that appears whole or not at all.

import { once } from "node:events";
import { closeSync, fsyncSync, openSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { fileError } from "./input.ts";
import { escapeControls } from "./terminal.ts";

export type Write = (data: string | Uint8Array) => Promise<void>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The temporary files that an interruption must not leave behind. */
const drafts = new Set<string>();

export const print: Write = async (data) => {
  const shown = process.stdout.isTTY && typeof data === "string" ? escapeControls(data) : data;
  if (!process.stdout.write(shown)) await once(process.stdout, "drain");
};

/** Runs `work` with a way to write to `file`. If it fails, a file that was there stays as it was. */
export async function withOutput(file: string | undefined, work: (write: Write) => Promise<void>): Promise<void> {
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
  try {
    try {
      await work(async (data) => attempt(() => writeFileSync(descriptor, data)));
      if (draft) attempt(() => fsyncSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
    if (draft) attempt(() => renameSync(draft, target));
  } finally {
    if (draft) rmSync(draft, { force: true });
  }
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
