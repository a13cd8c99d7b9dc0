// Workers on the web.

import type { Listener, Thread } from "./protocol.ts";

const BLOCKED = "it could not be loaded. If this page has a Content Security Policy, add blob: to its worker-src";

export const countCores = (): number => globalThis.navigator?.hardwareConcurrency || 1;

export function spawn(script: string, { onReply, onDeath }: Listener): Thread {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onDeath("its reply could not be read");
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message ?? BLOCKED);
  };
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    hold() {},
    async stop() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
