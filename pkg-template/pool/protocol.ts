// What a pool and its workers say to each other. A worker answers each request once, in order.

import type { ErrorCode } from "../errors.ts";
import type { AnyBatchOptions, Texts } from "../tokenizer/batch.ts";
import type { Cut, Part } from "../tokenizer/parts.ts";
import type { Batch } from "../types.ts";

/** What one job encodes: some whole texts of a batch, or a part of one. */
export type Shard = { options: AnyBatchOptions } & ({ texts: Texts } | { part: Part });

/** A shard's rows, which are not padded. */
export interface Rows {
  batch: Batch;
  /** How the engine is to pad them, once they have been joined with the others. */
  padding: Uint32Array | undefined;
}

export interface Tasks {
  open(job: { module: WebAssembly.Module; bytes: Uint8Array }): void;
  /** A cut in each stretch, if it has one and the options allow it. */
  cut(job: { stretches: string[]; options: AnyBatchOptions }): (Cut | undefined)[];
  rows(job: Shard): Rows;
  ids(job: Shard): Uint32Array;
  count(job: Shard): Uint32Array;
}

export type Job<Task extends keyof Tasks> = Parameters<Tasks[Task]>[0];

export interface Request {
  task: keyof Tasks;
  job: unknown;
}

export type Reply = { result: unknown } | { code: ErrorCode; message: string };

/** A worker, in the terms that Node's and the web's have in common. */
export interface Thread {
  /** The buffers in `transfer` are handed over, not copied. */
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether it keeps the process running. */
  hold(isBusy: boolean): void;
  stop(): Promise<unknown>;
}

export interface Listener {
  onReply(reply: Reply): void;
  onDeath(reason: string): void;
}
