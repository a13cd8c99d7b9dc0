// A pool's workers, and the queue of jobs that they take from.

import { TokenizerError } from "../errors.ts";
import { pack } from "./pack.ts";
import type { Job, Reply, Request, Tasks, Thread } from "./protocol.ts";
import { spawn } from "./thread.ts";
import script from "./worker.ts?script";

/** With a second job in hand, a worker does not wait on this thread between jobs. */
const JOBS_IN_HAND = 2;

interface Order extends Request {
  /** Shared by the jobs of one call. Once one has failed, the others are not worth doing. */
  call: { hasFailed: boolean };
  resolve(result: unknown): void;
  reject(error: TokenizerError): void;
  next?: Order;
}

interface Member {
  thread: Thread;
  /** Sent, and not yet answered. */
  orders: Order[];
}

const died = (reason: string) => new TokenizerError("WORKER_FAILED", `a worker of the pool stopped: ${reason}`);

export class Crew {
  #members: Member[] = [];
  #first: Order | undefined;
  #last: Order | undefined;
  /** Why there are no workers any more. */
  #end: TokenizerError | undefined;

  /** Starts `size` workers, and waits until each has opened the tokenizer. */
  static async start(size: number, job: Job<"open">): Promise<Crew> {
    const crew = new Crew();
    try {
      for (let i = 0; i < size; i++) crew.#hire();
      // Each job goes to the worker that has least to do, so every one gets one of these.
      await crew.run("open", Array(size).fill(job));
      return crew;
    } catch (cause) {
      await crew.close();
      if (cause instanceof TokenizerError) throw cause;
      const fix = "call the tokenizer's own encodeBatch";
      throw new TokenizerError("UNSUPPORTED", `this runtime cannot start a worker (${cause}); ${fix}`, { cause });
    }
  }

  get size(): number {
    return this.#members.length;
  }

  /** The results of `jobs`, in their order. */
  run<Task extends keyof Tasks>(task: Task, jobs: readonly Job<Task>[]): Promise<ReturnType<Tasks[Task]>[]> {
    if (this.#end) return Promise.reject(this.#end);
    const call = { hasFailed: false };
    const results = jobs.map(
      (job) => new Promise((resolve, reject) => this.#add({ task, job, call, resolve, reject })),
    );
    this.#dispatch();
    return Promise.all(results) as Promise<ReturnType<Tasks[Task]>[]>;
  }

  async close(): Promise<void> {
    this.#end = new TokenizerError("FREED", "the pool has been closed; make another with createPool");
    const error = this.#end;
    await Promise.all(this.#members.map((member) => this.#dismiss(member, error)));
  }

  #hire(): void {
    const thread = spawn(script, {
      onReply: (reply) => this.#hear(member, reply),
      onDeath: (reason) => this.#dismiss(member, died(reason)),
    });
    const member: Member = { thread, orders: [] };
    this.#members.push(member);
  }

  /** Rejects the calls that `member` had a part in. The other workers go on, if there are any. */
  async #dismiss(member: Member, error: TokenizerError): Promise<void> {
    if (!this.#members.includes(member)) return;
    this.#members = this.#members.filter((other) => other !== member);
    for (const order of member.orders.splice(0)) fail(order, error);
    if (this.size === 0) {
      this.#end ??= died("none is left; make another pool with createPool");
      for (let order = this.#take(); order; order = this.#take()) fail(order, error);
    }
    member.thread.hold(true);
    await member.thread.stop();
  }

  #hear(member: Member, reply: Reply): void {
    const order = member.orders.shift();
    if (!order) return;
    if ("result" in reply) order.resolve(reply.result);
    else fail(order, new TokenizerError(reply.code, reply.message));
    this.#dispatch();
  }

  #dispatch(): void {
    for (let load = 0; load < JOBS_IN_HAND; load++) {
      for (const member of this.#members) {
        while (member.orders.length === load && this.#first) this.#send(member);
      }
    }
    for (const { thread, orders } of this.#members) thread.hold(orders.length > 0);
  }

  #send({ thread, orders }: Member): void {
    const order = this.#take();
    if (!order || order.call.hasFailed) return;
    try {
      thread.post(...pack(order));
      orders.push(order);
    } catch (cause) {
      fail(order, new TokenizerError("INVALID_ARGUMENT", `options must be plain data (${cause})`, { cause }));
    }
  }

  #add(order: Order): void {
    if (this.#first && this.#last) this.#last.next = order;
    else this.#first = order;
    this.#last = order;
  }

  #take(): Order | undefined {
    const order = this.#first;
    this.#first = order?.next;
    if (!this.#first) this.#last = undefined;
    return order;
  }
}

function fail(order: Order, error: TokenizerError): void {
  order.call.hasFailed = true;
  order.reject(error);
}
