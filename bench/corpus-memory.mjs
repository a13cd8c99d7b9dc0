// The peak memory of `subword count` and `subword dataset` as the input grows. 5 GB needs 10 GB of temporary space.
// Usage: node bench/corpus-memory.mjs [GIGABYTES…]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { documentsOf, jsonLinesOf, measureRun, writeRepeated } from "./corpus-files.mjs";
import { figure, table } from "./measure.mjs";
import { speeches } from "./texts.mjs";

const COMMANDS = [
  ["count", "input.jsonl"],
  ["dataset", "--model=o200k_base", "--output=ids.npy", "input.jsonl"],
];

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [0.5, 5];
const scratch = mkdtempSync(join(tmpdir(), "subword-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const lines = jsonLinesOf(documentsOf(speeches(1e7)));
const rows = sizes.map((gigabytes) => {
  writeRepeated(join(scratch, "input.jsonl"), lines, gigabytes * 1e9);
  return [`${gigabytes} GB`, ...COMMANDS.map((words) => `${figure(measureRun(words, scratch).megabytes)} MB`)];
});
console.log(table([["Input", ...COMMANDS.map(([name]) => `\`${name}\``)], ...rows]));
