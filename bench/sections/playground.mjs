// Typing in the playground.
import { duration, table } from "../measure.mjs";
import { measurePlayground } from "../playground.mjs";

export async function measure() {
  const row = ({ size, median, p95, target }) => [size, ...[median, p95, target].map(duration)];
  const miss = ({ size, median, target }) =>
    `In the playground, a keystroke in ${size} of text takes ${duration(median)}, where the aim is ${duration(target)}.`;
  const results = await measurePlayground();
  return {
    tables: table([["Keystroke to paint", "Median", "95th percentile", "Aim"], ...results.map(row)]),
    losses: results.filter(({ median, target }) => median > target).map(miss),
  };
}
