// Whole runs of the command line, Node's own start included.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pkg } from "../../scripts/build/system.js";
import { hubFile } from "../../tests/support/hub.js";
import { duration, table, timeRepeatedly } from "../measure.mjs";
import { speeches } from "../texts.mjs";

const CLI = join(pkg, "node/cli.js");

export async function measure({ cap, scratch }) {
  const model = `--model=${await hubFile("google-t5/t5-small", "spiece.model")}`;
  const commands = {
    "`count`, o200k_base": ["count", "text"],
    "`encode` to pieces, T5's .model": ["encode", model, "--output=pieces", "text"],
    "`encode` to ids": ["encode", model, "--output_format=id", "--output=ids", "text"],
    "`decode` those ids": ["decode", model, "--input_format=id", "--output=decoded", "ids"],
  };
  const rows = Object.keys(commands).map((label) => [label]);
  for (const bytes of [100, 1e7]) {
    writeFileSync(join(scratch, "text"), speeches(bytes));
    for (const [index, words] of Object.values(commands).entries()) {
      const run = () => execFileSync(process.execPath, [CLI, ...words], { cwd: scratch });
      rows[index].push(duration(await timeRepeatedly(run, cap)));
    }
  }
  return { tables: table([["Command", "One line", "10 MB"], ...rows]) };
}
