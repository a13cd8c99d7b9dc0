// A worker thread of `count` or `dataset`.

import { once } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import { engine } from "../../wasm.ts";
import { reopenModel } from "../model.ts";
import { type Briefing, type Order, taskOf } from "./task.ts";

async function serve(port: MessagePort): Promise<void> {
  const [{ module, source, settings }] = (await once(port, "message")) as [Briefing];
  engine(module);
  const task = taskOf(await reopenModel(source), settings);
  port.on("message", ({ job, spare }: Order) => {
    const result = task(job, spare);
    port.postMessage(result, "ids" in result ? [result.ids.buffer] : []);
  });
  port.postMessage("ready");
}

if (parentPort) await serve(parentPort);
