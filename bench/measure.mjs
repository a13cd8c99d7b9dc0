// Timing, and how figures are written.

/** Milliseconds that one call of `work` takes. */
export async function timeOnce(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function repeat(work, ms, atLeast) {
  const times = [];
  for (const until = performance.now() + ms; times.length < atLeast || performance.now() < until; ) {
    times.push(await timeOnce(work));
  }
  return times;
}

/** The median milliseconds of a call of `work`, which is warmed up and then repeated for `cap` milliseconds. */
export async function timeRepeatedly(work, cap) {
  await repeat(work, cap / 2, 1);
  const times = await repeat(work, cap, 3);
  return times.sort((a, b) => a - b)[times.length >> 1];
}

export const megabytesPerSecond = (bytes, ms) => bytes / ms / 1000;

/** Two digits, or as many as the whole part has. */
export const figure = (value) => (value >= 9.95 ? Math.round(value).toLocaleString("en") : value.toPrecision(2));

export const ratio = (value) => `${figure(value)}×`;

export function duration(ms) {
  if (ms >= 1000) return `${figure(ms / 1000)} s`;
  return ms >= 1 ? `${figure(ms)} ms` : `${figure(ms * 1000)} µs`;
}

/** A Markdown table that also lines up in a terminal. The first row is its head, and a missing cell is a dash. */
export function table(rows) {
  const cells = rows.map((row) => row.map((cell) => cell ?? "–"));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [cells[0], widths.map((width) => "-".repeat(width)), ...cells.slice(1)].map(line).join("\n");
}
