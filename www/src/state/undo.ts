// Undo for a setting that no editor holds.

import type { Signal } from "@preact/signals";

/** Keystrokes that come sooner than this after one another are undone together. */
const PAUSE_MILLISECONDS = 500;

export function undoable<T>(setting: Signal<T>, isTyping: (before: T, after: T) => boolean) {
  const past: T[] = [];
  const future: T[] = [];
  let shown = setting.peek();
  let typedAt = -Infinity;

  setting.subscribe((value) => {
    if (value === shown) return;
    const typed = isTyping(shown, value);
    if (!typed || performance.now() - typedAt > PAUSE_MILLISECONDS) past.push(shown);
    [shown, typedAt, future.length] = [value, typed ? performance.now() : -Infinity, 0];
  });

  const step = (from: T[], to: T[]) => () => {
    if (from.length === 0) return;
    to.push(shown);
    [shown, typedAt] = [from.pop() as T, -Infinity];
    setting.value = shown;
  };
  return { undo: step(past, future), redo: step(future, past) };
}
