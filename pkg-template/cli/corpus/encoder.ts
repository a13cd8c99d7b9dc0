// Does the jobs of `dataset`.

import { call, checkRoom, memory, writeTexts } from "../../bridge.ts";
import { Column } from "../../generated/engine.js";
import { handleOf } from "../../internal.ts";
import { IDS } from "../../tokenizer/columns.ts";
import { rowBlock } from "../../tokenizer/options.ts";
import { encodePart } from "../../tokenizer/parts.ts";
import type { Tokenizer } from "../../tokenizer.ts";
import type { EncodeStream } from "../../types.ts";
import { fileError, notTextOr } from "../input.ts";
import { type EncodingOptions, type Input, JOB_BYTES, type Job } from "./jobs.ts";
import { BadLine, type Documents, jsonLinesReader } from "./jsonl.ts";
import { readLinesIn, readWhole } from "./read.ts";

export interface DatasetSettings {
  command: "dataset";
  options: EncodingOptions;
  field: string;
  /** Follows each document. Undefined if the model's template ends with it already. */
  separatorId: number | undefined;
  bytesPerId: 2 | 4;
}

/** What one job gives. A fault in JSON Lines has its line, from 0 within the job. */
export type Encoded =
  | { ids: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>; documents: number; lines: number }
  | { fault: string; line?: number };

/** A job's ids in the file's own type, in a buffer that an earlier job has finished with if there is one. */
class Sink {
  documents = 0;
  #ids: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
  #length = 0;
  readonly #Ids: new (
    buffer: ArrayBuffer,
  ) => Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
  readonly #separatorId: number | undefined;

  constructor({ bytesPerId, separatorId }: DatasetSettings, spare = new ArrayBuffer(2 * JOB_BYTES)) {
    this.#Ids = bytesPerId === 2 ? Uint16Array : Uint32Array;
    this.#ids = new this.#Ids(spare);
    this.#separatorId = separatorId;
  }

  /** Adds some of a document's ids. */
  add(ids: Uint32Array, isLast: boolean): void {
    const needed = this.#length + ids.length + 1;
    if (needed > this.#ids.length) {
      const larger = new this.#Ids(new ArrayBuffer((this.#length + needed) * this.#ids.BYTES_PER_ELEMENT));
      larger.set(this.ids);
      this.#ids = larger;
    }
    this.#ids.set(ids, this.#length);
    this.#length += ids.length;
    if (!isLast) return;
    this.documents++;
    if (this.#separatorId !== undefined) this.#ids[this.#length++] = this.#separatorId;
  }

  get ids() {
    return this.#ids.subarray(0, this.#length);
  }
}

export function encoder(tokenizer: Tokenizer, settings: DatasetSettings): (job: Job, spare?: ArrayBuffer) => Encoded {
  const { options, field } = settings;
  const { addSpecialTokens, allowedSpecial } = options;
  const handle = handleOf(tokenizer);
  const block = rowBlock(handle, options);
  const readJsonLines = jsonLinesReader(field);
  let stream: EncodeStream | undefined;

  /** One call of the engine for all the documents, whose ids are copied straight out of its memory. */
  function addDocuments(sink: Sink, { texts, ends }: Documents): void {
    call((engine) => {
      writeTexts([texts]);
      checkRoom(ends.byteLength);
      engine.encodeBatch(handle, block.send(), ends);
      const [ids, starts] = [Column.Ids, Column.RowStarts].map((column) => engine.addressOf(column) / 4);
      const { u32 } = memory();
      for (let row = starts; row < starts + ends.length; row++)
        sink.add(u32.subarray(ids + u32[row], ids + u32[row + 1]), true);
    });
  }

  /** Gives the number of line feeds. */
  function addLines(sink: Sink, bytes: Uint8Array): number {
    const documents = readJsonLines(bytes);
    try {
      addDocuments(sink, documents);
    } catch (error) {
      throw lineThatFails(bytes) ?? error;
    }
    return documents.lines;
  }

  /** Encodes the lines one at a time, to find the one that the tokenizer refuses. */
  function lineThatFails(bytes: Uint8Array): BadLine | undefined {
    for (let [start, line] = [0, 0]; start < bytes.length; line++) {
      const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
      try {
        tokenizer.count(readJsonLines(bytes.subarray(start, end)).texts, options);
      } catch (error) {
        return new BadLine(line, (error as Error).message);
      }
      start = end;
    }
  }

  function addText(sink: Sink, job: Job, { file }: Input): void {
    if (job.kind === "part") sink.add(encodePart(handle, job.part, options, IDS), job.part.isLast);
    else if (job.kind !== "stream") sink.add(tokenizer.encode(readWhole(file, true), options), true);
    else {
      stream ??= tokenizer.encodeStream({ addSpecialTokens, allowedSpecial });
      sink.add(stream.push(job.bytes), false);
      if (job.isLast) sink.add(stream.flush(), true);
    }
  }

  return (job, spare) => {
    const sink = new Sink(settings, spare);
    let lines = 0;
    for (const input of job.kind === "texts" ? job.inputs : [job.input]) {
      try {
        if (job.kind === "range") lines = addLines(sink, readLinesIn(input.file, job.start, job.end));
        else if (job.kind === "lines") lines = addLines(sink, job.bytes);
        else addText(sink, job, input);
      } catch (error) {
        if (error instanceof BadLine) return { fault: error.message, line: error.line };
        return { fault: fileError(input.file, notTextOr(error)).message };
      }
    }
    return { ids: sink.ids, documents: sink.documents, lines };
  };
}
