// `subword count` and `subword dataset` on much text: whole runs, on one thread and on every core.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { documentsOf, jsonLinesOf, measureRun, writeRepeated } from "../corpus-files.mjs";
import { duration, ratio, table } from "../measure.mjs";
import { library } from "../texts.mjs";

const DATASET = ["dataset", "--model=o200k_base", "--output=ids.npy"];

const JOBS = {
  "`count`, 20 MB in 5,000 files": ["count", "folder"],
  "`count`, 20 MB in one file": ["count", "once.txt"],
  "`count`, the same repeated to 500 MB": ["count", "repeated.txt"],
  "`dataset`, 20 MB of JSON Lines": [...DATASET, "once.jsonl"],
  "`dataset`, the same gzipped": [...DATASET, "once.jsonl.gz"],
  "`dataset`, the same repeated to 500 MB": [...DATASET, "repeated.jsonl"],
};

export function measure({ rounds, scratch }) {
  const text = library();
  const documents = documentsOf(text);
  mkdirSync(join(scratch, "folder"));
  for (const [index, document] of documents.entries()) writeFileSync(join(scratch, `folder/${index}.txt`), document);
  for (const [extension, content] of Object.entries({ txt: text, jsonl: jsonLinesOf(documents) })) {
    writeFileSync(join(scratch, `once.${extension}`), content);
    writeRepeated(join(scratch, `repeated.${extension}`), content, 5e8);
  }
  writeFileSync(join(scratch, "once.jsonl.gz"), gzipSync(jsonLinesOf(documents)));

  const cores = availableParallelism();
  const best = (words) => Math.min(...Array.from({ length: rounds }, () => measureRun(words, scratch).ms));
  const rows = Object.entries(JOBS).map(([label, words]) => {
    const [one, all] = [1, cores].map((workers) => best([...words, `--workers=${workers}`]));
    return [label, duration(one), duration(all), ratio(one / all)];
  });
  return { tables: table([["o200k_base", "One thread", `${cores} threads`, "Gain"], ...rows]) };
}
