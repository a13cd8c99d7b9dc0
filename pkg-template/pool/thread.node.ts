// Workers in Node.

import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Listener, Thread } from "./protocol.ts";

export const countCores = (): number => availableParallelism();

export function spawn(script: string, { onReply, onDeath }: Listener): Thread {
  // The parent's flags are not for this script: `--input-type=module` would break it.
  const worker = new Worker(script, { eval: true, execArgv: [] });
  worker.on("message", onReply);
  worker.on("messageerror", () => onDeath("its reply could not be read"));
  worker.on("error", (error) => onDeath(String(error)));
  worker.on("exit", (code) => onDeath(`it exited with code ${code}`));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    hold: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}
