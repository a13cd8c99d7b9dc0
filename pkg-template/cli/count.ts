import { statSync } from "node:fs";
import { orNothing } from "../pretrained/node.ts";
import { command, UsageError } from "./command.ts";
import { type Problem, problemOf, type Tally } from "./corpus/counter.ts";
import { encodingOptions, type Input } from "./corpus/jobs.ts";
import { textJobs } from "./corpus/plan.ts";
import { inputAt } from "./corpus/read.ts";
import { Threads, WORKERS_FLAG } from "./corpus/threads.ts";
import { filesBelow } from "./corpus/walk.ts";
import { fileError } from "./input.ts";
import { DEFAULT_MODEL, type Model, OPTIONAL_MODEL_FLAG, openModel } from "./model.ts";
import { print } from "./output.ts";
import { plural, report, withByteProgress } from "./terminal.ts";

interface Entry extends Input {
  /** Whether it was found in a folder, and not named. */
  wasFound: boolean;
  tokens: number;
  problem?: Problem;
}

export const count = command({
  summary: "Count the tokens in files and folders",
  usage: "[OPTION…] [FILE | FOLDER]…",
  details: `Prints a row for each file, and a total if there are several. With no file, reads standard input.
A folder stands for its text files that git would not ignore, and they are listed with the largest last.`,
  flags: {
    model: OPTIONAL_MODEL_FLAG,
    top: { type: "number", help: "list only the N largest files; the total is still of all" },
    json: { type: "boolean", help: "print { model, files: [{ file, tokens }], total }" },
    add_special_tokens: { type: "boolean", help: "count the template's tokens, such as [CLS] (true)" },
    workers: WORKERS_FLAG,
  },

  async run({ model = DEFAULT_MODEL, top, json, add_special_tokens = true, workers }, operands) {
    if (top !== undefined && !(Number.isInteger(top) && top >= 0)) throw new UsageError("--top must be a whole number");
    const { entries, hasFolder } = entriesOf(operands.length > 0 ? operands : ["-"]);
    const threads = new Threads(workers, entries);
    try {
      await countEach(entries, threads, await openModel(model), add_special_tokens);
    } finally {
      await threads.close();
    }

    const skipped = reportProblems(entries);
    const all = entries.filter(({ problem }) => !problem).map(({ file, tokens }) => ({ file, tokens }));
    const total = all.reduce((sum, { tokens }) => sum + tokens, 0);
    const bySize = all.toSorted((a, b) => a.tokens - b.tokens).slice(Math.max(0, all.length - (top ?? all.length)));
    const files = top !== undefined || (hasFolder && !json) ? bySize : all;
    if (json) return print(`${JSON.stringify({ model, files, total, ...(hasFolder && { skipped }) })}\n`);

    const rows = operands.length > 1 || hasFolder ? [...files, { file: "total", tokens: total }] : files;
    const label = (file: string) => (operands.length > 0 ? ` ${file.replaceAll("\n", "\\n")}` : "");
    const width = String(total).length;
    await print(rows.map(({ file, tokens }) => `${String(tokens).padStart(width)}${label(file)}\n`).join(""));
  },
});

/** As with wc, one bad file does not stop the others. */
function fail(message: string): void {
  report(message);
  process.exitCode = 1;
}

function entriesOf(operands: string[]): { entries: Entry[]; hasFolder: boolean } {
  const entries: Entry[] = [];
  function add(file: string, wasFound: boolean): void {
    const entry: Entry = { file, index: entries.length, size: 0, wasFound, tokens: 0 };
    try {
      entry.size = inputAt(file, entry.index).size;
    } catch (error) {
      entry.problem = problemOf(entry, error);
    }
    entries.push(entry);
  }
  const folders = new Set(operands.filter((name) => name !== "-" && orNothing(() => statSync(name).isDirectory())));
  for (const operand of operands) {
    if (!folders.has(operand)) add(operand, false);
    else for (const file of filesBelow(operand, (path, error) => fail(fileError(path, error).message))) add(file, true);
  }
  return { entries, hasFolder: folders.size > 0 };
}

function countEach(entries: Entry[], threads: Threads, model: Model, addSpecialTokens: boolean): Promise<void> {
  const options = encodingOptions(addSpecialTokens);
  function note(tally: Tally): void {
    const entry = entries[tally.index];
    if ("tokens" in tally) entry.tokens += tally.tokens;
    else entry.problem ??= tally.problem;
  }
  const inputs = entries.filter(({ problem }) => !problem);
  return withByteProgress(inputs, async (onBytes) => {
    const onFailure = (input: Input, error: unknown) => note({ index: input.index, problem: problemOf(input, error) });
    const jobs = textJobs(inputs, { tokenizer: model.tokenizer, options, mayBeGzip: false, onBytes, onFailure });
    for await (const [, tallies] of threads.run(model, { command: "count", options }, jobs)) tallies.forEach(note);
  });
}

/** Says why each file has no count, and gives those that a folder may well hold: the ones that are not text. */
function reportProblems(entries: Entry[]): string[] {
  const skipped: string[] = [];
  let binaries = 0;
  for (const { file, wasFound, problem } of entries) {
    if (!problem) continue;
    if (!wasFound || !problem.content) {
      fail(problem.message);
      continue;
    }
    skipped.push(file);
    if (problem.content === "binary") binaries++;
    else report(`skipped ${problem.message}`);
  }
  if (binaries > 0) report(`skipped ${plural(binaries, "binary file")}`);
  return skipped;
}
