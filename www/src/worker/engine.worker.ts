// Everything that touches a tokenizer runs here, off the thread that paints.

import { expose } from "comlink";
import { advising } from "./advice.ts";
import { batch } from "./batch.ts";
import type { ChatRequest } from "./chat.ts";
import { compare } from "./compare.ts";
import { decode } from "./decode.ts";
import { exported } from "./files.ts";
import { inspect } from "./inspect.ts";
import { cancel, open, tokenizerNamed } from "./library.ts";
import { tokenize } from "./tokenize.ts";
import { list, lookUp } from "./vocabulary.ts";

const engine = {
  cancel,
  open: advising(open),
  exported: advising((name: string, file: string) => exported(tokenizerNamed(name), file)),
  tokenize: advising(tokenize),
  decode: advising(decode),
  inspect: advising(inspect),
  list: advising(list),
  lookUp: advising(lookUp),
  compare: advising(compare),
  batch: advising(batch),
  // The template engine is as large as the tokenizer, so it waits for its view.
  chat: advising(async (request: ChatRequest) => (await import("./chat.ts")).chat(request)),
};

export type Engine = typeof engine;

expose(engine);
