// What each thread of a command does, and the messages between them.

import type { Tokenizer } from "../../tokenizer.ts";
import type { ModelSource } from "../model.ts";
import { type CountSettings, counter, type Tally } from "./counter.ts";
import { type DatasetSettings, type Encoded, encoder } from "./encoder.ts";
import type { Job } from "./jobs.ts";

export type Settings = CountSettings | DatasetSettings;

export type Result<S extends Settings = Settings> = S extends CountSettings ? Tally[] : Encoded;

/** `spare` is a buffer to put the result in. */
export type Task = (job: Job, spare?: ArrayBuffer) => Result;

export const taskOf = (tokenizer: Tokenizer, settings: Settings) =>
  (settings.command === "count" ? counter(tokenizer, settings) : encoder(tokenizer, settings)) as Task;

/** A worker's first message. It answers when it is ready, and then gives a result for each `Order`. */
export interface Briefing {
  module: WebAssembly.Module;
  source: ModelSource;
  settings: Settings;
}

export interface Order {
  job: Job;
  spare?: ArrayBuffer;
}
