// Typing in the playground.
import { duration, table } from "../measure.mjs";
import { measurePlayground } from "../playground.mjs";

export async function measure() {
  const row = ({ size, median, p95, target }) => [size, ...[median, p95, target].map(duration)];
  return table([["Keystroke to paint", "Median", "95th percentile", "Aim"], ...(await measurePlayground()).map(row)]);
}
