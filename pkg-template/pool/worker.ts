// What each worker of a pool runs. The build makes this one script in a string, which no bundler can lose.

import { call } from "../bridge.ts";
import { TokenizerError } from "../errors.ts";
import { Flag } from "../generated/engine.js";
import { handleOf } from "../internal.ts";
import { encodeBatch, readBatch } from "../tokenizer/batch.ts";
import { COUNT, IDS, type Reader } from "../tokenizer/columns.ts";
import { rowBlock } from "../tokenizer/options.ts";
import { encodePart, findCut } from "../tokenizer/parts.ts";
import { Tokenizer } from "../tokenizer.ts";
import type { Batch, EncodeOptions } from "../types.ts";
import { engine } from "../wasm.ts";
import { port } from "./port.ts";
import type { Reply, Request, Rows, Tasks } from "./protocol.ts";

let tokenizer: Tokenizer;
let handle: number;

const ROW: Reader<Batch> = { with: Flag.Masks, without: 0, read: (tokens) => readBatch(tokens, false) };

const tasks: Tasks = {
  open({ module, bytes }) {
    engine(module);
    tokenizer = Tokenizer.from(bytes);
    handle = handleOf(tokenizer);
  },
  cut: ({ stretches, options }) => stretches.map((stretch) => findCut(handle, stretch, options)),
  rows(shard) {
    const block = rowBlock(handle, shard.options);
    const padding = call((engine) => engine.planPadding(handle, block.send()));
    if ("part" in shard) return { batch: encodePart(handle, shard.part, shard.options, ROW), padding };
    return { batch: encodeBatch(handle, shard.texts, shard.options, Flag.Unpadded), padding };
  },
  ids(shard) {
    if ("part" in shard) return encodePart(handle, shard.part, shard.options, IDS);
    return tokenizer.encode(shard.texts[0] as string, shard.options as EncodeOptions);
  },
  count(shard) {
    if ("part" in shard) return Uint32Array.of(encodePart(handle, shard.part, shard.options, COUNT));
    const [texts, options] = [shard.texts as string[], shard.options as EncodeOptions];
    // Wrong values are refused even when there are no texts.
    if (texts.length === 0) tokenizer.count((options.isSplitIntoWords ? [] : "") as string, options);
    return Uint32Array.from(texts, (text) => tokenizer.count(text, options));
  },
};

function answer({ task, job }: Request): void {
  try {
    const result = tasks[task](job as never);
    const columns = task === "rows" ? Object.values((result as Rows).batch) : [result];
    const buffers = columns.filter(ArrayBuffer.isView).map((column) => column.buffer as ArrayBuffer);
    port.postMessage({ result } satisfies Reply, buffers);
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
