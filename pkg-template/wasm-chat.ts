import * as glue from "./generated/chat.js";
import compile from "./generated/chat_bg.wasm";
import { onFirstUse } from "./wasm/instance.ts";

/** The template engine's exports and memory. Only `subword/chat` loads it. */
export const templates = onFirstUse(glue, compile);
