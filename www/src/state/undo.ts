// Undo for a setting that no editor holds.

import type { Signal } from "@preact/signals";

/** Changes that come sooner than this after one another are undone together. */
const PAUSE_MILLISECONDS = 500;

export function undoable<T>(setting: Signal<T>) {
  const past: T[] = [];
  const future: T[] = [];
  let shown = setting.peek();
  let changedAt = -Infinity;

  setting.subscribe((value) => {
    if (value === shown) return;
    if (performance.now() - changedAt > PAUSE_MILLISECONDS) past.push(shown);
    [shown, changedAt, future.length] = [value, performance.now(), 0];
  });

  const step = (from: T[], to: T[]) => () => {
    if (from.length === 0) return;
    to.push(shown);
    [shown, changedAt] = [from.pop() as T, -Infinity];
    setting.value = shown;
  };
  return { undo: step(past, future), redo: step(future, past) };
}
