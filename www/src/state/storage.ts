// The tab's storage. It outlives a reload, and goes when the tab does.

import { notice } from "./notice.ts";

/** Writing a megabyte takes a frame, so it waits for a pause in the typing. */
const PAUSE_MILLISECONDS = 500;

/** What is still to be written, or did not fit. */
const unwritten = new Map<string, unknown>();
let timer: number | undefined;
let wasFull = false;

export function keep(key: string, value: unknown): void {
  unwritten.set(key, value);
  clearTimeout(timer);
  timer = setTimeout(write, PAUSE_MILLISECONDS);
}

export function recall<T>(key: string): T | undefined {
  if (unwritten.has(key)) return unwritten.get(key) as T;
  try {
    return JSON.parse(sessionStorage[key]) ?? undefined;
  } catch {
    return undefined; // It was never kept, or the browser blocks storage.
  }
}

/** Writes before the page goes, and has the browser ask first if anything would be lost. */
export function guardAgainstLoss(hasUnkeptWork: () => boolean): void {
  addEventListener("pagehide", write);
  document.addEventListener("visibilitychange", write);
  addEventListener("beforeunload", (event) => {
    write();
    if (unwritten.size > 0 || hasUnkeptWork()) event.preventDefault();
  });
}

function write(): void {
  for (const [key, value] of unwritten) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value ?? null));
      unwritten.delete(key);
    } catch {
      // It stays in memory, and the user is told below.
    }
  }
  const isFull = unwritten.size > 0;
  if (isFull && !wasFull) {
    notice.value = {
      title: "A reload would lose some of your work",
      detail: "The browser keeps at most about 5 MB for a tab, and has no room for it. All else works as usual.",
    };
  }
  wasFull = isFull;
}
