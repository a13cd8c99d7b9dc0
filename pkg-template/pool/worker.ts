// What each worker of a pool runs. The build makes this one script in a string, which no bundler can lose.

import { TokenizerError } from "../errors.ts";
import { paddingOf } from "../internal.ts";
import { Tokenizer } from "../tokenizer.ts";
import { engine } from "../wasm.ts";
import { port } from "./port.ts";
import type { Reply, Request, Shard, Tasks } from "./protocol.ts";

let tokenizer: Tokenizer;

const tasks: Tasks = {
  open({ module, bytes }) {
    engine(module);
    tokenizer = Tokenizer.from(bytes);
  },
  encode({ texts, options }) {
    const batch = tokenizer.encodeBatch(texts, options);
    return { batch, samples: texts.length, padding: paddingOf(tokenizer, options) };
  },
  count({ texts, options }) {
    // Wrong values are refused even when there are no texts.
    if (texts.length === 0) tokenizer.count("", options);
    return Uint32Array.from(texts, (text) => tokenizer.count(text, options));
  },
};

function answer({ task, job }: Request): void {
  try {
    const result = tasks[task](job as never);
    const columns = task === "encode" ? Object.values((result as Shard).batch).filter(ArrayBuffer.isView) : [];
    const buffers = new Set(columns.map((column) => column.buffer as ArrayBuffer));
    port.postMessage({ result } satisfies Reply, [...buffers]);
  } catch (error) {
    // Anything else ends the worker, and the pool hears of that.
    if (!(error instanceof TokenizerError)) throw error;
    port.postMessage({ code: error.code, message: error.message } satisfies Reply);
  }
}

port.onmessage = ({ data }) => answer(data);
port.onmessageerror = () => {
  throw new Error("it could not read a request");
};
