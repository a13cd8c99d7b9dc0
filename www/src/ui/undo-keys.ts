import { useLayoutEffect } from "preact/hooks";

/** Fields that undo their own text. */
const SELF_UNDOING = "dialog, [contenteditable=true], input:is([type=number], [type=search])";

/** Lets Ctrl+Z and its kin work wherever the focus is, as after a click on a sample or a tab. */
export function useUndoKeys(history: { undo(): void; redo(): void } | undefined): void {
  useLayoutEffect(() => {
    if (!history) return;
    const handle = (event: KeyboardEvent) => {
      const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
      if ((key !== "z" && key !== "y") || (event.target as Element).closest(SELF_UNDOING)) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) history.redo();
      else history.undo();
    };
    addEventListener("keydown", handle);
    return () => removeEventListener("keydown", handle);
  }, []);
}
