// Writing for people. Whatever came from a file or an argument is shown, never obeyed.

const BAR_WIDTH = 30;

/** Control characters but for tab and line feed, and those that reorder the text around them. */
const ACTIVE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

/** Spells out the characters that a terminal would act on. */
export function escapeControls(text: string): string {
  return text.replace(ACTIVE, (c) => (c === "\r" ? "\\r" : `\\u{${c.charCodeAt(0).toString(16)}}`));
}

/** Writes a message to standard error. */
export function report(message: string): void {
  process.stderr.write(`subword: ${escapeControls(message)}\n`);
}

/** Runs `work` with a function that draws a progress bar, if standard error is a terminal. */
export async function withProgress<T>(work: (draw: (label: string, fraction?: number) => void) => Promise<T>) {
  let isDrawn = false;
  try {
    return await work((label, fraction) => {
      if (!process.stderr.isTTY) return;
      const bar = "█".repeat(Math.round(Math.min(fraction ?? 0, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const amount = fraction === undefined ? "" : ` ${bar} ${Math.floor(fraction * 100)}%`;
      process.stderr.write(`\r${escapeControls(label).padEnd(9)}${amount}\x1b[K`);
      isDrawn = true;
    });
  } finally {
    if (isDrawn) process.stderr.write("\r\x1b[K");
  }
}
