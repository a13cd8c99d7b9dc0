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

/** The files that `--input` and the operands name, or else standard input. */
export function inputsOf(input: string | undefined, operands: string[]): string[] {
  const files = input ? [input, ...operands] : operands;
  return files.length > 0 ? files : ["-"];
}

/** Spaces part a line's pieces, so one within a piece is written `\u{20}`, as is all else that reading would drop. */
export function escapePiece(piece: string): string {
  return piece.replace(/[ \r\n\0\ufeff]/g, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
}

export function unescapePiece(word: string): string {
  return word.replace(/\\u\{(20|d|a|0|feff)\}/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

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
