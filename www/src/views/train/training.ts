// The state of training. It outlives the view, so that a run goes on while the user looks elsewhere.

import { signal } from "@preact/signals";
import { proxy, wrap } from "comlink";
import { messageOf } from "../../format.ts";
import { SAMPLES } from "../../samples.ts";
import { settings } from "../../state/settings.ts";
import type { Trained, Trainer } from "../../worker/trainer.worker.ts";

export const corpusText = signal(Object.values(SAMPLES).join("\n\n"));

/** Files stand in for the text when there are any. They are streamed, never read whole. */
export const corpusFiles = signal<File[]>([]);

export const training = signal<
  | { state: "idle" }
  | { state: "running"; phase: string; fraction?: number }
  | { state: "failed"; error: string }
  | ({ state: "done"; name: string } & Trained)
>({ state: "idle" });

let running: Worker | undefined;

export async function start(): Promise<void> {
  const worker = new Worker(new URL("../../worker/trainer.worker.ts", import.meta.url), { type: "module" });
  const report = (state: typeof training.value) => {
    if (running !== worker) return;
    if (state.state !== "running") stop();
    training.value = state;
  };
  running = worker;
  report({ state: "running", phase: "starting" });
  worker.onerror = (event) => report({ state: "failed", error: event.message ?? "The trainer’s script did not load." });

  const options = settings.train.value;
  const corpus = corpusFiles.value.length > 0 ? corpusFiles.value : [new Blob([corpusText.value])];
  try {
    const onProgress = (phase: string, fraction?: number) => report({ state: "running", phase, fraction });
    const trained = await wrap<Trainer>(worker)(corpus, options, proxy(onProgress));
    report({ state: "done", name: `my-${options.model}-${trained.vocabSize}`, ...trained });
  } catch (error) {
    report({ state: "failed", error: messageOf(error) });
  }
}

export function stop(): void {
  running?.terminate();
  running = undefined;
  training.value = { state: "idle" };
}
