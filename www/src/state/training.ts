// The state of training. It outlives the view, so that a run goes on while the user looks elsewhere.

import { signal } from "@preact/signals";
import { proxy, wrap } from "comlink";
import { messageOf } from "../format.ts";
import { titleOf } from "../names.ts";
import type { Trained, Trainer } from "../worker/trainer.worker.ts";
import { engine } from "./engine.ts";
import { settings } from "./settings.ts";
import { keep, recall } from "./storage.ts";
import { open, unusedName } from "./tokenizers.ts";

export interface Result extends Omit<Trained, "saved"> {
  name: string;
  /** The tokenizer that it extends. */
  base?: string;
}

/** Files stand in for the typed corpus when there are any. They are streamed, never read whole. */
export const corpusFiles = signal<File[]>([]);

/** How far the run is, while there is one. */
export const progress = signal<{ phase: string; fraction?: number }>();

/** Why the last run gave no result. */
export const setback = signal<{ title: string; detail: string }>();

/** That of the last run that finished. Only another such run replaces it. */
export const result = signal(recall<Result>("trained"));

let running: Worker | undefined;

export async function start(): Promise<void> {
  if (running) return;
  const worker = new Worker(new URL("../worker/trainer.worker.ts", import.meta.url), { type: "module" });
  const report = (phase: string, fraction?: number) => {
    if (running === worker) progress.value = { phase, fraction };
  };
  const fail = (detail: string) => running === worker && end({ title: "Training failed", detail });
  running = worker;
  setback.value = undefined;
  report("starting");
  worker.onerror = (event) => fail(event.message ?? "The trainer’s script did not load.");

  const options = settings.train.value;
  const corpus = corpusFiles.value.length > 0 ? corpusFiles.value : [new File([settings.corpus.value], "The corpus")];
  const base = options.extend ? settings.tokenizers.value[0] : undefined;
  try {
    const extended = base ? await engine.exported(base, "tokenizer.subword") : undefined;
    const { saved, ...trained } = await wrap<Trainer>(worker)(corpus, options, extended, proxy(report));
    const name = unusedName(base ? `${titleOf(base)}-extended` : `my-${options.model}-${trained.vocabSize}`);
    if (!(await open({ name, saved }))) fail("The new tokenizer did not open.");
    if (running !== worker) return;
    result.value = { ...trained, name, base };
    keep("trained", result.value);
    end();
  } catch (error) {
    fail(messageOf(error));
  }
}

export function stop(): void {
  end({ title: "Training was cancelled", detail: result.value ? "The last result is kept." : "" });
}

function end(why?: typeof setback.value): void {
  running?.terminate();
  running = undefined;
  progress.value = undefined;
  setback.value = why;
}
