// Spreads jobs over threads, and gives their results in order. Only a few are under way at once, so memory is bounded.

import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { engine } from "../../wasm.ts";
import { UsageError } from "../command.ts";
import type { Model } from "../model.ts";
import { type Input, JOB_BYTES, type Job } from "./jobs.ts";
import { weightOf } from "./plan.ts";
import { type Briefing, type Order, type Result, type Settings, taskOf } from "./task.ts";

export const WORKERS_FLAG = { type: "number", help: "how many threads encode (one for each core)" } as const;

/** A worker has the next jobs in hand while the main thread is busy with one of its own. */
const JOBS_IN_HAND = 3;

/** With more threads than this, reading and writing for them is work enough for the main one. */
const MAX_THREADS_WITH_MAIN = 4;

/** A worker takes about as long to start as this much text takes to encode. */
const BYTES_PER_WORKER = 8 * JOB_BYTES;

interface Ticket {
  job: Job;
  result?: Result;
}

interface Member {
  worker: Worker;
  isReady: boolean;
  tickets: Ticket[];
}

export class Threads {
  /** Buffers of results that have been written, to be filled again. */
  readonly spares: ArrayBuffer[] = [];
  readonly #members: Member[] = [];
  readonly #size: number;
  #failure: Error | undefined;
  #wake = () => {};

  /** `wanted` counts the main thread, if that encodes. Workers start at once, while the model is being opened. */
  constructor(wanted: number | undefined, inputs: Input[]) {
    if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 1 && wanted <= 1024)) {
      throw new UsageError(`--workers must be a whole number from 1 to 1024, not ${wanted}`);
    }
    const bytes = inputs.reduce((sum, input) => sum + weightOf(input), 1);
    this.#size = wanted ?? Math.min(availableParallelism(), Math.ceil(bytes / BYTES_PER_WORKER));
    // A pipe may hold one line, so its workers wait until it has proved long.
    if (Number.isFinite(bytes)) this.#hire();
  }

  get #mainEncodes(): boolean {
    return this.#size <= MAX_THREADS_WITH_MAIN || !this.#members.some(({ isReady }) => isReady);
  }

  /** Each job with its result. A failure of `jobs` comes after the results of the jobs before it. */
  async *run<S extends Settings, J extends Job>(
    model: Model,
    settings: S,
    jobs: AsyncIterable<J>,
  ): AsyncGenerator<[J, Result<S>]> {
    const briefing: Briefing = { module: engine().module, source: model.source, settings };
    const brief = () => {
      for (const { worker } of this.#members) worker.postMessage(briefing);
    };
    brief();
    const task = taskOf(model.tokenizer, settings);
    const tickets: Ticket[] = [];
    const next = async () => {
      while (!tickets[0].result) await this.#news();
      const { job, result } = tickets.shift() as Ticket;
      return [job, result] as [J, Result<S>];
    };

    let planned = 0;
    try {
      for await (const job of jobs) {
        if (++planned === BYTES_PER_WORKER / JOB_BYTES && this.#members.length === 0) {
          this.#hire();
          brief();
        }
        const ticket: Ticket = { job };
        tickets.push(ticket);
        if (!(await this.#send(ticket))) {
          ticket.result = task(job, this.spares.pop());
          // Lets the workers' results in, and Ctrl-C.
          await setImmediate();
        }
        while (tickets[0]?.result || tickets.length > 2 * JOBS_IN_HAND * this.#size) yield await next();
      }
    } catch (error) {
      while (tickets.length > 0 && !this.#failure) yield await next();
      throw error;
    }
    while (tickets.length > 0) yield await next();
  }

  async close(): Promise<void> {
    await Promise.all(this.#members.map(({ worker }) => worker.terminate()));
  }

  #hire(): void {
    const workers = this.#size <= MAX_THREADS_WITH_MAIN ? this.#size - 1 : this.#size;
    while (this.#members.length < workers) {
      // The build makes this file of worker.ts.
      const worker = new Worker(new URL("./cli-worker.js", import.meta.url), { execArgv: [] });
      const member: Member = { worker, isReady: false, tickets: [] };
      this.#members.push(member);
      worker.on("message", (result: Result) => {
        const ticket = member.tickets.shift();
        if (ticket) ticket.result = result;
        member.isReady = true;
        this.#wake();
      });
      const fail = (reason: unknown) => {
        this.#failure ??= new Error(`a worker stopped (${reason}); try fewer --workers`);
        this.#wake();
      };
      worker.on("error", fail).on("exit", (code) => fail(`exit code ${code}`));
    }
  }

  /** Gives the job to the worker that has least to do, unless the main thread should do it. */
  async #send(ticket: Ticket): Promise<boolean> {
    const { job } = ticket;
    if (job.kind === "stream") return false;
    for (;;) {
      const free = this.#members.filter(({ isReady, tickets }) => isReady && tickets.length < JOBS_IN_HAND);
      const [member] = free.sort((a, b) => a.tickets.length - b.tickets.length);
      if (member) {
        const spare = this.spares.pop();
        const bytes = job.kind === "lines" ? job.bytes : job.kind === "part" ? job.part.text : undefined;
        const moved = [spare, bytes?.buffer as ArrayBuffer | undefined].flatMap((buffer) => buffer ?? []);
        member.worker.postMessage({ job, spare } satisfies Order, moved);
        member.tickets.push(ticket);
        return true;
      }
      if (this.#mainEncodes) return false;
      await this.#news();
    }
  }

  /** Waits until a worker has answered. */
  async #news(): Promise<void> {
    if (!this.#failure) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#failure) throw this.#failure;
  }
}
