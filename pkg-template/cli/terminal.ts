// Writing for people. Whatever came from a file or an argument is shown, never obeyed.

const BAR_WIDTH = 30;
const REDRAW_MS = 100;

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

/** `3 files`, with separators between the thousands. */
export const plural = (count: number, noun: string) =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;

type Draw = (label: string, fraction?: number, note?: string) => void;

/** Runs `work` with a function that draws a progress bar, if standard error is a terminal. */
export async function withProgress<T>(work: (draw: Draw) => Promise<T>) {
  let isDrawn = false;
  try {
    return await work((label, fraction, note) => {
      if (!process.stderr.isTTY) return;
      const bar = "█".repeat(Math.round(Math.min(fraction ?? 0, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const amount = fraction === undefined ? "" : ` ${bar} ${Math.floor(fraction * 100)}%`;
      process.stderr.write(`\r${escapeControls(label).padEnd(9)}${amount}${note ? `  ${note}` : ""}\x1b[K`);
      isDrawn = true;
    });
  } finally {
    if (isDrawn) process.stderr.write("\r\x1b[K");
  }
}

/** Runs `work`, which reports the bytes that it takes of `inputs`, under a bar with the speed and the time left. */
export function withByteProgress<T>(
  inputs: { size?: number }[],
  work: (onBytes: (count: number) => void) => Promise<T>,
): Promise<T> {
  const total = inputs.reduce((sum, { size = Number.NaN }) => sum + size, 0);
  const began = performance.now();
  let [done, drawn] = [0, began];
  return withProgress((draw) =>
    work((count) => {
      done += count;
      const now = performance.now();
      if (now - drawn < REDRAW_MS) return;
      drawn = now;
      const perSecond = (1000 * done) / (now - began);
      const [amount, speed] = [`${(done / 1e6).toFixed(0)} MB`, `${(perSecond / 1e6).toFixed(1)} MB/s`];
      if (total > 0 && done > 0) draw(amount, done / total, `${speed}  ${clock((total - done) / perSecond)} left`);
      else draw(amount, undefined, speed);
    }),
  );
}

/** `1:05`, or `2:01:05`. */
function clock(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts
    .map((part) => String(part).padStart(2, "0"))
    .join(":")
    .replace(/^(00:)?0?/, "");
}
