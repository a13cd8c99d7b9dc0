// What a pool and its workers say to each other. A worker answers each request once, in order.

import type { ErrorCode } from "../errors.ts";
import type { Batch, BatchOptions, EncodeOptions } from "../types.ts";

/** A stretch of a batch, encoded by itself. */
export interface Shard {
  batch: Batch;
  /** The number of its texts. */
  samples: number;
  /** What would widen its rows, if they are padded. */
  padding: { id: number; typeId: number; side: "left" | "right" } | undefined;
}

export interface Tasks {
  open(job: { module: WebAssembly.Module; bytes: Uint8Array }): void;
  encode(job: { texts: string[]; options: BatchOptions }): Shard;
  count(job: { texts: string[]; options: EncodeOptions }): Uint32Array;
}

export type Job<Task extends keyof Tasks> = Parameters<Tasks[Task]>[0];

export interface Request {
  task: keyof Tasks;
  job: unknown;
}

export type Reply = { result: unknown } | { code: ErrorCode; message: string };

/** A worker, in the terms that Node's and the web's have in common. */
export interface Thread {
  post(request: Request): void;
  /** Whether it keeps the process running. */
  hold(isBusy: boolean): void;
  stop(): Promise<unknown>;
}

export interface Listener {
  onReply(reply: Reply): void;
  onDeath(reason: string): void;
}
