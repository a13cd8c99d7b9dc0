// Does the jobs of `count`.

import { handleOf } from "../../internal.ts";
import { COUNT } from "../../tokenizer/columns.ts";
import { encodePart } from "../../tokenizer/parts.ts";
import type { Tokenizer } from "../../tokenizer.ts";
import type { CountStream } from "../../types.ts";
import { fileError, NotText, notTextOr } from "../input.ts";
import type { EncodingOptions, Input, TextJob } from "./jobs.ts";
import { readWhole } from "./read.ts";

export interface CountSettings {
  command: "count";
  options: EncodingOptions;
}

/** Why an input has no count. `content` says what it holds, if that is the reason. */
export interface Problem {
  message: string;
  content?: NotText["content"];
}

/** The tokens of an input, or of a part of it. */
export type Tally = { index: number } & ({ tokens: number } | { problem: Problem });

export function problemOf({ file }: Input, thrown: unknown): Problem {
  const error = notTextOr(thrown);
  return { message: fileError(file, error).message, content: error instanceof NotText ? error.content : undefined };
}

export function counter(tokenizer: Tokenizer, { options }: CountSettings): (job: TextJob) => Tally[] {
  const { addSpecialTokens } = options;
  let streamed: { index: number; stream: CountStream } | undefined;

  function tally(input: Input, count: () => number): Tally {
    try {
      return { index: input.index, tokens: count() };
    } catch (error) {
      return { index: input.index, problem: problemOf(input, error) };
    }
  }

  return (job) => {
    if (job.kind === "texts") {
      return job.inputs.map((input) => tally(input, () => tokenizer.count(readWhole(input.file, false), options)));
    }
    const { input } = job;
    if (job.kind === "part") return [tally(input, () => encodePart(handleOf(tokenizer), job.part, options, COUNT))];
    if (streamed?.index !== input.index)
      streamed = { index: input.index, stream: tokenizer.countStream({ addSpecialTokens }) };
    const { stream } = streamed;
    return [tally(input, () => stream.push(job.bytes) + (job.isLast ? stream.flush() : 0))];
  };
}
