import * as glue from "./generated/engine.js";
import compile from "./generated/engine_bg.wasm";
import { onFirstUse } from "./wasm/instance.ts";

/** The tokenizing engine's exports and memory. All entries of the package share this one instance. */
export const engine = onFirstUse(glue, compile);
