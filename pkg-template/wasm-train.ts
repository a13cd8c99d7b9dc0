import * as glue from "./generated/train.js";
import compile from "./generated/train_bg.wasm";
import { onFirstUse } from "./wasm/instance.ts";

/** The trainer's exports and memory. It is a module of its own because bundlers cannot drop unused wasm. */
export const trainer = onFirstUse(glue, compile);
