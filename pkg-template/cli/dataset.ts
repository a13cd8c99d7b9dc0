import type { Tokenizer } from "../index.ts";
import { command, UsageError, type Values } from "./command.ts";
import type { DatasetSettings } from "./corpus/encoder.ts";
import { encodingOptions, type Input, type Job } from "./corpus/jobs.ts";
import { npyHeader } from "./corpus/npy.ts";
import { lineJobs, type Planning, textJobs } from "./corpus/plan.ts";
import { inputAt, unpackedHead } from "./corpus/read.ts";
import { Threads, WORKERS_FLAG } from "./corpus/threads.ts";
import { fileError, nameOf } from "./input.ts";
import { MODEL_FLAG, type Model, openModel } from "./model.ts";
import { type Write, withOutput } from "./output.ts";
import { plural, report, withByteProgress } from "./terminal.ts";

/** Data sets such as C4 name their JSON Lines .json.gz. */
const JSON_LINES_FILE = /\.(jsonl|ndjson|jsonlines|jl|json)(\.gz)?$/i;
const TEXT_FILE = /\.(txt|text|md)(\.gz)?$/i;

const MAX_ROW_LENGTH = 1 << 26;

const FLAGS = {
  model: MODEL_FLAG,
  output: { type: "string", short: "o", value: "FILE", help: "a .npy for NumPy, or a .bin of the bare ids" },
  field: { type: "string", value: "KEY", help: "where a line of JSON has its text (text)" },
  format: { type: "string", choices: ["jsonl", "text"], help: "what the files hold, whatever their names" },
  length: { type: "number", help: "pack the ids into rows of this length" },
  separator: { type: "string", value: "TOKEN", help: "what follows each document (the model's end token)" },
  pad_token: { type: "string", value: "TOKEN", help: "what fills the last row (the model's, or the separator)" },
  add_special_tokens: { type: "boolean", help: "put each document in the model's template (true)" },
  workers: WORKERS_FLAG,
} as const;

type Flags = Values<typeof FLAGS>;

export const dataset = command({
  summary: "Turn documents into one array of ids, for training",
  usage: "--model=MODEL --output=FILE [OPTION…] FILE…",
  details: `Reads JSON Lines, with a document on each line, and text files, which are one each. Both may be gzipped.
Ids take 16 bits if the model's all fit, and otherwise 32. The file - is standard input.`,
  flags: FLAGS,

  async run(flags, files) {
    const { output, length } = flags;
    if (files.length === 0) throw new UsageError("no input was named; for standard input, give -");
    if (!output || !/\.(npy|bin)$/i.test(output)) throw new UsageError("--output must name a .npy or a .bin file");
    if (length !== undefined && !(Number.isInteger(length) && length >= 1 && length <= MAX_ROW_LENGTH)) {
      throw new UsageError(`--length must be a whole number from 1 to ${MAX_ROW_LENGTH}, not ${length}`);
    }
    const inputs = files.map((file, index) => withFileName(file, () => inputAt(file, index)));
    const threads = new Threads(flags.workers, inputs);
    try {
      const model = await openModel(flags.model);
      const { settings, padId } = settingsOf(model.tokenizer, flags);
      const { bytesPerId } = settings;
      const isNpy = /\.npy$/i.test(output);
      let summary = "";
      await withOutput(output, [...files, ...model.paths], async (write) => {
        if (isNpy) await write(npyHeader(bytesPerId, [0]));
        const { documents, tokens } = await writeIds(inputs, { flags, model, settings, threads }, write);
        const rows = length && Math.ceil(tokens / length);
        const padding = new (bytesPerId === 2 ? Uint16Array : Uint32Array)(length && rows ? rows * length - tokens : 0);
        await write(new Uint8Array(padding.fill(padId).buffer));
        if (isNpy) await write(npyHeader(bytesPerId, length ? [rows ?? 0, length] : [tokens]), 0);
        const packed = length ? `, in ${plural(rows ?? 0, "row")} of ${length}` : "";
        summary = `${plural(documents, "document")}, ${plural(tokens, "token")} as uint${8 * bytesPerId}${packed}`;
      });
      report(`wrote ${output}: ${summary}`);
    } finally {
      await threads.close();
    }
  },
});

function withFileName<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(file, error);
  }
}

function settingsOf(tokenizer: Tokenizer, flags: Flags): { settings: DatasetSettings; padId: number } {
  function idOf(flag: string, token: string): number {
    const id = tokenizer.tokenToId(token);
    if (id === undefined) throw new UsageError(`--${flag} names "${token}", which is not in the vocabulary`);
    return id;
  }
  const { eos, sep, pad } = tokenizer.specialTokens;
  const { separator = eos ?? sep, field = "text", add_special_tokens = true } = flags;
  if (separator === undefined) throw new UsageError("the model names no end token; choose one with --separator");
  const separatorId = idOf("separator", separator);
  const options = encodingOptions(add_special_tokens, "none");
  const templateEndsSo = tokenizer.encode("", options).at(-1) === separatorId;
  const bytesPerId = tokenizer.vocabSize <= 2 ** 16 ? 2 : 4;
  return {
    settings: { command: "dataset", options, field, bytesPerId, separatorId: templateEndsSo ? undefined : separatorId },
    padId: idOf("pad_token", flags.pad_token ?? pad ?? separator),
  };
}

interface Run {
  flags: Flags;
  model: Model;
  settings: DatasetSettings;
  threads: Threads;
}

function writeIds(inputs: Input[], { flags, model, settings, threads }: Run, write: Write) {
  return withByteProgress(inputs, async (onBytes) => {
    function onFailure({ file }: Input, error: unknown): never {
      throw fileError(file, error);
    }
    const planning = { tokenizer: model.tokenizer, options: settings.options, mayBeGzip: true, onBytes, onFailure };
    const linesBefore = inputs.map(() => 0);
    const written = { documents: 0, tokens: 0 };
    for await (const [job, result] of threads.run(model, settings, jobsOf(inputs, flags, planning))) {
      const { file, index } = "input" in job ? job.input : job.inputs[0];
      if ("fault" in result) {
        const { fault, line } = result;
        throw new Error(
          line === undefined ? fault : `${nameOf(file)}, line ${linesBefore[index] + line + 1}: ${fault}`,
        );
      }
      const { ids, documents, lines } = result;
      await write(new Uint8Array(ids.buffer, 0, ids.byteLength));
      threads.spares.push(ids.buffer);
      linesBefore[index] += lines;
      written.documents += documents;
      written.tokens += ids.length;
    }
    return written;
  });
}

async function* jobsOf(inputs: Input[], flags: Flags, planning: Planning): AsyncGenerator<Job> {
  const formats = inputs.map((input) => withFileName(input.file, () => formatOf(input, flags)));
  let texts: Input[] = [];
  for (const input of inputs) {
    if (formats[input.index] === "text") {
      texts.push(input);
      continue;
    }
    yield* textJobs(texts, planning);
    texts = [];
    try {
      yield* lineJobs(input, planning.onBytes);
    } catch (error) {
      planning.onFailure(input, error);
    }
  }
  yield* textJobs(texts, planning);
}

/** JSON Lines that were taken for one long text would give wrong ids in silence, so a doubtful file is refused. */
function formatOf({ file, size }: Input, { format, field }: Flags): string {
  if (format) return format;
  if (TEXT_FILE.test(file)) return "text";
  if (JSON_LINES_FILE.test(file) || field !== undefined) return "jsonl";
  if (size !== undefined && !/^\s*\{\s*"/.test(new TextDecoder().decode(unpackedHead(file)))) return "text";
  throw new Error("its name does not say whether it holds JSON Lines; give --format=jsonl or --format=text");
}
