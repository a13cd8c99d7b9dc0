// Everything that touches a tokenizer runs here, off the thread that paints.

import { expose } from "comlink";
import { batch } from "./batch.ts";
import { chat } from "./chat.ts";
import { compare } from "./compare.ts";
import { inspect } from "./inspect.ts";
import { cancel, open } from "./library.ts";
import { decode, tokenize } from "./tokenize.ts";

const engine = { open, cancel, tokenize, decode, inspect, compare, batch, chat };

export type Engine = typeof engine;

expose(engine);
