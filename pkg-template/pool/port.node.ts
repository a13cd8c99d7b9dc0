// A worker's line to its pool, in Node.

import { parentPort } from "node:worker_threads";

export const port = parentPort as unknown as MessagePort;
