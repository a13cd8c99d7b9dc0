// What `encode` and `decode` share: each line of input becomes lines of output.

import { UsageError } from "./command.ts";
import { nameOf, readLines } from "./input.ts";
import { MODEL_FLAG } from "./model.ts";
import type { Write } from "./output.ts";

export const LINE_FLAGS = {
  model: MODEL_FLAG,
  input: { type: "string", value: "FILE", help: "read this file" },
  output: { type: "string", short: "o", value: "FILE", help: "write this file, not standard output" },
} as const;

/** Writes what `convert` makes of each batch of lines. A failure names its line, after the output for those before. */
export async function mapLines(files: string[], write: Write, convert: (lines: string[]) => string[]): Promise<void> {
  const send = (rows: string[]) => write(rows.length > 0 ? `${rows.join("\n")}\n` : "");
  for await (const { lines, file, first } of readLines(files)) {
    let rows: string[] = [];
    try {
      rows = convert(lines);
    } catch {
      // One at a time, to find which it was.
      for (const [index, line] of lines.entries()) {
        try {
          rows.push(...convert([line]));
        } catch (cause) {
          await send(rows);
          throw new Error(`${nameOf(file)}, line ${first + index}: ${(cause as Error).message}`, { cause });
        }
      }
    }
    await send(rows);
  }
}

/** The parts of `--extra_options=bos:eos`, in order. */
export function extraOptions(text: string | undefined): string[] {
  const options = text ? text.split(":") : [];
  const stray = options.find((option) => !["bos", "eos", "reverse", "unk", "unk_piece"].includes(option));
  if (stray !== undefined) throw new UsageError(`--extra_options takes bos, eos, reverse and unk, not "${stray}"`);
  return options;
}
